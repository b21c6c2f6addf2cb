/* Where a family of species came from and went, over the whole grid and run. Each term is measured on its own. */
#ifndef DRIVERS_RUN_BUDGET_H
#define DRIVERS_RUN_BUDGET_H

#include "drivers/report.h"
#include "drivers/run/simulation.h"

/* In mol. The terms before HC_BUDGET_FINAL add up to it, but for the residual, which is rounding. */
enum hc_grid_budget_term {
    HC_BUDGET_INITIAL,
    HC_BUDGET_EMITTED,
    HC_BUDGET_INFLOW,
    HC_BUDGET_OUTFLOW, /* negative */
    HC_BUDGET_CHEMISTRY,
    HC_BUDGET_CLIPPED,
    HC_BUDGET_FINAL,
    HC_BUDGET_RESIDUAL,
    HC_BUDGET_TERMS
};

struct hc_grid_budget {
    double terms[HC_BUDGET_TERMS];
    double clipped_values; /* how many negative values of the family's species were raised to 0 */
    double peak;           /* mol mol-1: the greatest final mixing ratio among them */
};

/* Collective, after the final weighing. The family has so many mol for each mol of each species. */
struct hc_grid_budget hc_grid_budget_of(const struct hc_simulation *simulation, const double *weights);

void hc_grid_budget_report(const struct hc_grid_budget *budget, const char *key, struct hc_report *report);
void hc_grid_budget_print(const struct hc_grid_budget *budget, const char *heading);

#endif
