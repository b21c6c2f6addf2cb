/* The parts of hetchem bench that use a device, or all of the host's cores. */
#ifndef BENCH_GPU_PARTS_H
#define BENCH_GPU_PARTS_H

#include "bench/bench.h"

bool hc_bench_gpu_limits(struct hc_bench *bench, GError **error);
bool hc_bench_gpu_solver(struct hc_bench *bench, GError **error);
bool hc_bench_gpu_forcing(struct hc_bench *bench, GError **error);
bool hc_bench_gpu_sweeps(struct hc_bench *bench, GError **error);
bool hc_bench_gpu_halos(struct hc_bench *bench, GError **error);
bool hc_bench_workers(struct hc_bench *bench, GError **error);

/* Stops what those have started. */
void hc_rig_stop(void);

#endif
