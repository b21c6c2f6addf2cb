/* Chemistry on all of the host's cores. */
#ifndef BENCH_GPU_WORKERS_H
#define BENCH_GPU_WORKERS_H

#include "bench/gpu/rig.h"

/* Times the product's kernel, and leaves its result in the workload's values. */
bool hc_time_host_chemistry(const struct hc_chemistry_case *c, double *seconds, GError **error);

/* Compares the workload's values from two solvers, as hc_check_bits does. Where their steps differ, the root mean
 * square of each cell's differences may be ten times the solver's tolerance. */
const char *hc_check_cells(const struct hc_chemistry_case *c, const char *name, bool same_steps, const double *found,
                           const double *expected, GError **error);

#endif
