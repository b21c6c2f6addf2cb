#include "drivers/run/budget.h"

#include <stdio.h>

#include "runtime/job.h"
#include "runtime/sum.h"

static const char *const names[HC_BUDGET_TERMS] = {"initial",   "emitted", "inflow", "outflow",
                                                   "chemistry", "clipped", "final",  "residual"};

static void add_ledger(const struct hc_store *store, int species_count, const double *weights, struct hc_sum *sums,
                       struct hc_grid_budget *budget)
{
    const double *ledger = hc_store_acquire(store);
    for (size_t row = 0; row < store->bytes / sizeof(double[HC_ENTRIES]); row++) {
        const double weight = weights[row % species_count], *entries = ledger + row * HC_ENTRIES;
        if (weight == 0)
            continue;
        hc_sum_add(&sums[HC_BUDGET_INITIAL], weight * entries[HC_INITIAL]);
        hc_sum_add(&sums[HC_BUDGET_EMITTED], weight * entries[HC_EMITTED]);
        hc_sum_add(&sums[HC_BUDGET_CHEMISTRY], weight * entries[HC_REACTED]);
        hc_sum_add(&sums[HC_BUDGET_CLIPPED], weight * entries[HC_CLIPPED]);
        hc_sum_add(&sums[HC_BUDGET_FINAL], weight * entries[HC_FINAL]);
        budget->clipped_values += entries[HC_CLIPPED_COUNT];
        budget->peak = MAX(budget->peak, entries[HC_FINAL_PEAK]);
    }
    hc_store_release(store);
}

static void add_crossed(const struct hc_store *store, int species_count, const double *weights, struct hc_sum *sums)
{
    const double *crossed = hc_store_acquire(store);
    for (size_t i = 0; i < store->bytes / sizeof(double); i++) {
        const int species = (int)(i / HC_PLANE % (HC_FIRST_TRACER + species_count)) - HC_FIRST_TRACER;
        if (species >= 0 && weights[species] != 0)
            hc_sum_add(&sums[crossed[i] > 0 ? HC_BUDGET_INFLOW : HC_BUDGET_OUTFLOW], weights[species] * crossed[i]);
    }
    hc_store_release(store);
}

struct hc_grid_budget hc_grid_budget_of(const struct hc_simulation *simulation, const double *weights)
{
    const int species = simulation->composition->species;
    struct hc_grid_budget budget = {0};
    struct hc_sum sums[HC_BUDGET_TERMS] = {0};
    for (int i = 0; i < simulation->tiles->count; i++) {
        add_ledger(&simulation->chemistry.each[i].ledger, species, weights, sums, &budget);
        for (int axis = HC_X; axis <= HC_Z; axis++)
            for (int side = HC_LOW; side <= HC_HIGH; side++)
                if (simulation->advector.each[i].crossed[axis][side].memory)
                    add_crossed(&simulation->advector.each[i].crossed[axis][side], species, weights, sums);
    }
    hc_sum_over_job(sums, HC_BUDGET_TERMS);
    for (int term = 0; term < HC_BUDGET_TERMS; term++) {
        budget.terms[term] = hc_sum_value(&sums[term]);
        hc_sum_add(&sums[HC_BUDGET_RESIDUAL], term == HC_BUDGET_FINAL ? budget.terms[term] : -budget.terms[term]);
    }
    int64_t clipped_values = (int64_t)budget.clipped_values;
    hc_job_reduce(&clipped_values, 1, MPI_INT64_T, MPI_SUM);
    budget.clipped_values = (double)clipped_values;
    budget.peak = hc_job_max(budget.peak);
    return budget;
}

void hc_grid_budget_report(const struct hc_grid_budget *budget, const char *key, struct hc_report *report)
{
    for (int term = 0; term < HC_BUDGET_TERMS; term++) {
        g_autofree char *path = g_strconcat(key, "/", names[term], NULL);
        hc_report_number(report, path, budget->terms[term]);
    }
}

void hc_grid_budget_print(const struct hc_grid_budget *budget, const char *heading)
{
    for (int term = 0; term < HC_BUDGET_TERMS; term++) {
        const bool total = term == HC_BUDGET_INITIAL || term == HC_BUDGET_FINAL;
        printf(total ? "%-11s %-10s %13.6e mol" : "%-11s %-10s %+13.6e", term ? "" : heading, names[term],
               budget->terms[term]);
        if (term == HC_BUDGET_RESIDUAL && budget->terms[HC_BUDGET_FINAL] != 0)
            printf(" (%.1e of the final)", fabs(budget->terms[term] / budget->terms[HC_BUDGET_FINAL]));
        printf("\n");
    }
}
