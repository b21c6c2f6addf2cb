#include "ppm/gas/schedule.h"

#include "bench/flow_stages.h"

#include <hetchem/vector/variants.h>

#include "ppm/gas/stream.h"

static __attribute__((noinline)) void run_stage(const struct hc_gas_pencil *pencil, int stage, int briquette,
                                                struct hc_gas_items *items)
{
    struct hc_gas_pencil g = *pencil;
    g.fluids.mixed = true;
    HC_UNROLL
    for (int each = 0; each < HC_GAS_STAGES; each++)
        if (stage == each)
            hc_run_stage(&g, each, briquette, items);
}

static void repeat(const struct hc_gas_sweep *sweep, const struct hc_gas_arrays *arrays, int stage, int repeats)
{
    struct hc_gas_rings rings;
    struct hc_fraction_rings fractions;
    struct hc_gas_items items;
    struct hc_gas_pencil g;
    hc_gas_pencil_init(&g, *sweep, true, 0, 0, arrays->state, arrays->halo[HC_LOW], arrays->halo[HC_HIGH], NULL);
    g.rings = &rings;
    g.fractions = &fractions;
    hc_clear_items(&items);
    for (int briquette = -2; briquette <= 1; briquette++)
        for (int each = 0; each < HC_GAS_STAGES; each++)
            run_stage(&g, each, briquette, &items);
    for (int i = 0; i < repeats; i++)
        run_stage(&g, stage, 1, &items);
}

const struct hc_stage_kernels HC_VARIANT(hc_gas_stages) = {repeat};
