/* Where species came from and went, over the whole grid and run. Each term is measured on its own. */
#ifndef DRIVERS_RUN_BUDGET_H
#define DRIVERS_RUN_BUDGET_H

#include "drivers/report.h"
#include "drivers/run/simulation.h"

/* In mol, with gains positive. The terms before HC_BUDGET_FINAL add up to it, but for the residual, which is rounding.
 */
enum hc_grid_budget_term {
    HC_BUDGET_INITIAL,
    HC_BUDGET_EMITTED,
    HC_BUDGET_DEPOSITED,
    HC_BUDGET_INFLOW,
    HC_BUDGET_OUTFLOW,
    HC_BUDGET_CHEMISTRY,
    HC_BUDGET_CLIPPED,
    HC_BUDGET_FINAL,
    HC_BUDGET_RESIDUAL,
    HC_BUDGET_ENDS, /* the inflow and outflow again, as the net through the west, east, south, north and top */
    HC_BUDGET_TERMS = HC_BUDGET_ENDS + 5
};

struct hc_grid_budget {
    double terms[HC_BUDGET_TERMS];
    double clipped_values; /* how many negative values were raised to 0 */
    double peak;           /* mol mol-1: the greatest final mixing ratio */
};

/* Collective, after the final weighing. One for each species, to be freed. */
struct hc_grid_budget *hc_species_budgets(const struct hc_simulation *simulation);
/* The family has so many mol for each mol of each species, or 1 if weights is NULL. */
struct hc_grid_budget hc_family_budget(const struct hc_grid_budget *budgets, int species, const double *weights);

void hc_grid_budget_report(const struct hc_grid_budget *budget, const char *key, struct hc_report *report);
void hc_grid_budget_print(const struct hc_grid_budget *budget, const char *heading);
/* A CSV table with a row for each species. */
bool hc_species_budgets_write(const struct hc_grid_budget *budgets, const struct hc_mechanism *mechanism,
                              const char *path, GError **error);

#endif
