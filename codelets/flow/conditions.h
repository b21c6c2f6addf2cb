/* The temperature and density of the gas, for the chemistry of the species that it carries. For cores and devices. */
#ifndef CODELETS_FLOW_CONDITIONS_H
#define CODELETS_FLOW_CONDITIONS_H

#include "ppm/gas/fluid.h"

/* The solver's inputs. */
enum { HC_GAS_TEMPERATURE, HC_GAS_AIR, HC_GAS_INPUTS };

struct hc_conditions {
    double kelvin_per_ratio; /* the temperature, over pressure / moles */
    double air_per_density;  /* in the mechanism's units */
    struct hc_gas gas;
    int gas_fields, fields; /* in the gas's state, and in the species' */
    int first_input;
};

/* One cell, by its place among the briquettes. Padding has no density, and gets no air. */
HC_INLINE void hc_find_conditions(struct hc_conditions conditions, HC_GLOBAL const hc_real *gas,
                                  HC_GLOBAL hc_real *species, size_t briquette, int lane)
{
    HC_GLOBAL const hc_real *from = gas + briquette * conditions.gas_fields * HC_BRIQUETTE + lane;
    HC_GLOBAL hc_real *inputs =
        species + (briquette * conditions.fields + conditions.first_input) * HC_BRIQUETTE + lane;
    const struct hc_fluids fluids = hc_fluids_of(conditions.gas, conditions.gas.fluids == 2);
    const hc_vec f = fluids.mixed ? hc_load(from + HC_FRACTION * HC_BRIQUETTE) : hc_splat(1);
    hc_vec conserved[HC_CONSERVED];
    HC_UNROLL
    for (int k = 0; k < HC_CONSERVED; k++)
        conserved[k] = hc_load(from + k * HC_BRIQUETTE);
    const struct hc_derived cell = hc_derive(fluids, conserved, f);
    const hc_vec kelvin =
        cell.pressure * hc_weight(fluids, f) / conserved[HC_DENSITY] * (hc_real)conditions.kelvin_per_ratio;
    hc_store(inputs + HC_GAS_TEMPERATURE * HC_BRIQUETTE, hc_select(cell.sane, kelvin, hc_splat(0)));
    hc_store(inputs + HC_GAS_AIR * HC_BRIQUETTE,
             hc_select(cell.sane, conserved[HC_DENSITY] * (hc_real)conditions.air_per_density, hc_splat(0)));
}

#endif
