/* The cells that chemistry is timed on. */
#ifndef BENCH_WORKLOAD_H
#define BENCH_WORKLOAD_H

#include "bench/bench.h"

/* s: a 3-D model's usual step. */
#define HC_WORKLOAD_DURATION 600.0

struct hc_workload {
    struct hc_mechanism *mechanism;
    struct hc_solver_options options; /* the request's, with the cells' inputs */
    GPtrArray *input_names;
    int species;
    size_t bytes;
    double *initial, *values; /* cell after cell, the concentrations; then likewise the inputs */
    struct hc_cells cells;    /* in values */
};

/* The mechanisms that a request names, ending with NULL. To be freed with g_strfreev. */
char **hc_workload_sources(const struct hc_bench *bench);

/* The cells of --cells, repeated or cut to count unless that is 0. Without --cells they are made from the mechanism's
 * initial state: 230 to 305 K, day and night, pollution over three decades, aged an hour and then given an emission
 * pulse. The workload is to be cleared even after an error. */
bool hc_workload_make(struct hc_workload *workload, const struct hc_bench *bench, const char *source, size_t count,
                      GError **error);
void hc_workload_reset(struct hc_workload *workload);
void hc_workload_clear(struct hc_workload *workload);

#endif
