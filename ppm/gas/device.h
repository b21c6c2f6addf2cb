/* How to launch the kernels of ppm/gas/gas.cu, which is compiled once for each HC_PRECISION:
 *
 *   hc_one_fluid and hc_two_fluids(struct hc_gas_sweep, state, low halo, high halo, reports, mass flux or NULL)
 *
 * A group of HC_BRIQUETTE threads takes each pencil. */
#ifndef PPM_GAS_DEVICE_H
#define PPM_GAS_DEVICE_H

#include "ppm/device.h"
#include "ppm/gas/sweep.h"

enum hc_gas_kernel { HC_KERNEL_ONE_FLUID, HC_KERNEL_TWO_FLUIDS, HC_GAS_KERNELS };

static inline const char *hc_gas_kernel_name(int kernel, int bits)
{
    static const char *const names[HC_GAS_KERNELS][2] = {{"hc_one_fluid_f32", "hc_one_fluid_f64"},
                                                         {"hc_two_fluids_f32", "hc_two_fluids_f64"}};
    return names[kernel][bits == 64];
}

static inline struct hc_geometry hc_gas_launch(struct hc_gas_sweep sweep)
{
    const struct hc_geometry launch = {sweep.gas.fluids == 2 ? HC_KERNEL_TWO_FLUIDS : HC_KERNEL_ONE_FLUID,
                                       hc_pencil_count(sweep.shape, hc_pass_axis(sweep.pass)), HC_BRIQUETTE, 0, 0};
    return launch;
}

#endif
