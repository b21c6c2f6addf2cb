/* The device and the cores that strategies run on, and what their tables share. */
#ifndef BENCH_GPU_RIG_H
#define BENCH_GPU_RIG_H

#include "bench/gpu/parts.h"
#include "bench/workload.h"
#include "runtime/launch.h"

struct hc_rig {
    int cores; /* StarPU's workers */
    struct hc_queue *queue;
    struct hc_device device;
};

extern struct hc_rig hc_rig;

/* Each does nothing the second time. The device comes with the cores. */
bool hc_rig_start_cores(GError **error);
bool hc_rig_start_device(const struct hc_bench *bench, GError **error);

/* Runs work for each index below count as a StarPU task, and waits. */
void hc_rig_share_out(size_t count, void (*work)(void *data, size_t index), void *data);

/* Sets a bit for each of the names, which end with NULL, that --strategy lists; without it, for all. */
bool hc_choose_strategies(const struct hc_bench *bench, const char *const *names, unsigned *chosen, GError **error);

/* One row of a table, or one for each strategy. */
struct hc_chemistry_case {
    struct hc_bench *bench;
    const char *mechanism;
    struct hc_workload *workload;
    struct hc_solver *solver;
    enum hc_precision precision;
    unsigned strategies;
};

/* Calls time for each mechanism, precision and number of cells that the request wants. counts ends with 0, and serves
 * if there is no --count. */
bool hc_each_chemistry_case(struct hc_bench *bench, const char *const *strategies, const size_t *counts,
                            bool (*time)(const struct hc_chemistry_case *, GError **), GError **error);

/* What a row's last column says of a result that agrees with the CPU's. One that does not is an error, and NULL. */
const char *hc_check_bits(const struct hc_bench *bench, const char *name, const void *found, const void *expected,
                          size_t bytes, GError **error);
const char *hc_check_within(const char *name, double difference, double limit, GError **error);

#endif
