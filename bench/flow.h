/* The speed of gas dynamics on one core. */
#ifndef BENCH_FLOW_H
#define BENCH_FLOW_H

#include <hetchem/isa.h>

/* The best rate of cells x sweeps a second, over about a second, for a blast in a periodic n x n x n tile whose halos
 * are packed before every sweep. Three sweeps update a cell. 0 if there is not the memory. */
double hc_bench_gas(enum hc_isa isa, enum hc_precision precision, int n, int fluids);

/* In one sweep of one cell, as bench/flow_flops.sh counts them. */
int hc_bench_gas_flops(int fluids);

enum { HC_BENCH_STAGES = 11 };

struct hc_bench_stage {
    const char *name;
    int flops;      /* for a cell in a sweep */
    double seconds; /* likewise, with its data in the cache */
};

/* The stages of the two-fluid sweep, each timed alone. */
void hc_bench_gas_stages(enum hc_isa isa, enum hc_precision precision, struct hc_bench_stage stages[HC_BENCH_STAGES]);

#endif
