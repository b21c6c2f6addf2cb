/* The stages of the gas sweep, one at a time, on data that stay in the cache. */
#ifndef BENCH_FLOW_STAGES_H
#define BENCH_FLOW_STAGES_H

#include "ppm/gas/gas.h"

struct hc_stage_kernels {
    /* Repeats a stage of the two-fluid sweep on the second of the first pencil's three or more briquettes.
     * It writes nothing back. */
    void (*repeat)(const struct hc_gas_sweep *sweep, const struct hc_gas_arrays *arrays, int stage, int repeats);
};

#endif
