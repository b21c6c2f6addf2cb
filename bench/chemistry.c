/* The speed of the chemistry solver on one core, rate constants included. */
#include <math.h>

#include "bench/workload.h"
#include "drivers/options.h"
#include "mechanisms/api/solver.h"

struct trial {
    struct hc_workload *workload;
    struct hc_solver *solver;
    size_t batch; /* cells in a call */
    int64_t steps;
    enum hc_status status;
    struct hc_error cause;
    double seconds;
};

static void reset(void *data)
{
    hc_workload_reset(((struct trial *)data)->workload);
}

static void solve(void *data)
{
    struct trial *trial = data;
    const struct hc_cells *all = &trial->workload->cells;
    trial->steps = 0;
    for (size_t first = 0; first < all->count && trial->status == HC_OK; first += trial->batch) {
        struct hc_cells cells = *all;
        struct hc_outcome outcome;
        cells.count = MIN(trial->batch, all->count - first);
        cells.concentrations.data = (double *)all->concentrations.data + first * all->concentrations.cell_stride;
        cells.inputs.data = (double *)all->inputs.data + first * all->inputs.cell_stride;
        trial->status = hc_solver_solve(trial->solver, &cells, 0, HC_WORKLOAD_DURATION, &outcome, &trial->cause);
        trial->steps += outcome.steps;
    }
}

/* The caller frees trial->solver. */
static bool run_trial(struct trial *trial, const struct hc_bench *bench, enum hc_precision precision, GError **error)
{
    struct hc_solver_options options = trial->workload->options;
    options.precision = precision;
    trial->status = hc_solver_create(trial->workload->mechanism, &options, &trial->solver, &trial->cause);
    if (trial->status == HC_OK)
        trial->seconds = hc_bench_time(bench, reset, solve, trial);
    return hc_error_import(trial->status, &trial->cause, error);
}

static double product_flops(const int32_t *words, struct hc_products products)
{
    return words[products.first + products.count] - words[products.first] - products.count;
}

static double sum_flops(const struct hc_plan *plan, struct hc_sums sums)
{
    const int32_t *words = hc_plan_words(plan);
    double flops = 0;
    for (int32_t word = words[sums.first]; word < words[sums.first + sums.count]; word += 2)
        flops += fabs(hc_plan_numbers(plan)[words[word + 1]]) == 1 ? 1 : 2;
    return flops;
}

static double elimination_flops(const int32_t *words, struct hc_eliminations eliminations)
{
    double flops = 0;
    for (const int32_t *e = words + words[eliminations.first]; e < words + words[eliminations.first + 1];
         e += HC_ELIMINATION_WORDS)
        flops += e[HC_ELIMINATION_END] - e[HC_ELIMINATION_BEGIN] + (e[HC_ELIMINATION_PIVOT] != HC_PIVOT_NONE);
    return flops;
}

/* In the forcing, the Jacobian, its factorisation and the solves; not the rate constants or the stages' sums. */
static double flops_per_step(const struct hc_solver_core *core)
{
    const struct hc_plan *plan = core->plan;
    const struct hc_tables *t = &plan->tables;
    const int32_t *words = hc_plan_words(plan);
    double flops =
        product_flops(words, t->partials) + sum_flops(plan, t->jacobian) + elimination_flops(words, t->factor);
    for (int stage = 0; stage < core->method->stages; stage++)
        flops += core->method->new_forcing[stage] * (product_flops(words, t->rates) + sum_flops(plan, t->forcing)) +
                 elimination_flops(words, t->solve);
    return flops;
}

static const struct hc_column speed_columns[] = {{"mechanism", "mechanism", 18, NULL},
                                                 {"precision", "precision", 9, NULL},
                                                 {"kernel", "kernel", 29, NULL},
                                                 {"microseconds_per_cell", "us/cell", 8, "%.2f"},
                                                 {"steps_per_cell", "steps", 6, "%.2f"},
                                                 {"gflops", "GFLOP/s", 8, "%.1f"},
                                                 {"percent_of_peak", "% of peak", 9, "%.0f"},
                                                 {0}};

static bool time_speed(struct hc_bench *bench, struct hc_workload *workload, const char *name,
                       enum hc_precision precision, GError **error)
{
    const double count = (double)workload->cells.count;
    struct trial trial = {.workload = workload, .batch = workload->cells.count};
    const bool timed = run_trial(&trial, bench, precision, error);
    if (timed) {
        const double flops = flops_per_step(trial.solver->core) * (double)trial.steps / trial.seconds;
        hc_bench_row(bench, speed_columns, name, hc_precision_name(precision), hc_solver_kernel(trial.solver),
                     1e6 * trial.seconds / count, (double)trial.steps / count, flops / 1e9,
                     100 * flops / hc_bench_peak(bench, precision));
    }
    hc_solver_free(trial.solver);
    return timed;
}

static const struct hc_column batch_columns[] = {{"mechanism", "mechanism", 18, NULL},
                                                 {"precision", "precision", 9, NULL},
                                                 {"cells_per_call", "cells a call", 12, "%.0f"},
                                                 {"microseconds_per_cell", "us/cell", 8, "%.2f"},
                                                 {"percent_of_largest", "% of the largest's rate", 23, "%.0f"},
                                                 {0}};

static bool time_batches(struct hc_bench *bench, struct hc_workload *workload, const char *name,
                         enum hc_precision precision, GError **error)
{
    double largest = 0;
    for (size_t batch = workload->cells.count; batch > 0; batch /= 8) {
        struct trial trial = {.workload = workload, .batch = batch};
        const bool timed = run_trial(&trial, bench, precision, error);
        hc_solver_free(trial.solver);
        if (!timed)
            return false;
        largest = largest ? largest : trial.seconds;
        hc_bench_row(bench, batch_columns, name, hc_precision_name(precision), (double)batch,
                     1e6 * trial.seconds / (double)workload->cells.count, 100 * largest / trial.seconds);
    }
    return true;
}

typedef bool timing(struct hc_bench *, struct hc_workload *, const char *name, enum hc_precision, GError **);

static bool time_each(struct hc_bench *bench, size_t count, timing *time, GError **error)
{
    g_auto(GStrv) sources = hc_workload_sources(bench);
    bool timed = true;
    for (char **source = sources; *source && timed; source++) {
        g_autofree char *name = g_path_get_basename(*source);
        struct hc_workload workload;
        timed = hc_workload_make(&workload, bench, *source, count, error);
        for (enum hc_precision precision = HC_DOUBLE; precision <= HC_SINGLE && timed; precision++)
            timed = !hc_bench_wants(bench, precision) || time(bench, &workload, name, precision, error);
        hc_workload_clear(&workload);
    }
    return timed;
}

bool hc_bench_chemistry(struct hc_bench *bench, GError **error)
{
    hc_bench_heading(bench, "Chemistry: 600 s in each cell, rate constants included", speed_columns);
    return time_each(bench, bench->count, time_speed, error);
}

bool hc_bench_batches(struct hc_bench *bench, GError **error)
{
    hc_bench_heading(bench, "Chemistry against the number of cells in a call", batch_columns);
    return time_each(bench, bench->count ? bench->count : 4096, time_batches, error);
}
