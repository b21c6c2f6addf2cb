/* Gas dynamics on a CPU. Halos are packed by the transport kernels, as hc_gas_halo describes them. */
#ifndef PPM_GAS_GAS_H
#define PPM_GAS_GAS_H

#include <hetchem/isa.h>

#include "ppm/gas/sweep.h"

struct hc_gas_arrays {
    void *state;
    const void *halo[2];
    struct hc_gas_report *reports; /* out: one for each pencil */
    void *mass_flux; /* out, unless NULL: this axis's part of a flux array, with which a tracer sweep follows the gas */
};

struct hc_gas_kernels {
    void (*sweep)(const struct hc_gas_sweep *sweep, const struct hc_gas_arrays *arrays);
};

const struct hc_gas_kernels *hc_gas_kernels(enum hc_isa isa, enum hc_precision precision);

#endif
