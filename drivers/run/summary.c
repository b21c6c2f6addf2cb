/* What a finished run prints and reports. */
#include <stdio.h>
#include <time.h>

#include "drivers/run/budget.h"
#include "drivers/run/run.h"
#include "runtime/job.h"

struct totals {
    double solves, steps, cell_sweeps;
    struct hc_grid_budget nitrogen, ozone, everything;
    int ozone_index; /* -1 if the mechanism has none */
};

static struct totals add_up(const struct hc_run *run, const struct hc_grid_budget *budgets)
{
    const struct hc_simulation *simulation = &run->simulation;
    const int *cells = run->session.cells, species = run->composition.species;
    int64_t counts[] = {simulation->chemistry.solved_cells, simulation->chemistry.steps};
    hc_job_reduce(counts, G_N_ELEMENTS(counts), MPI_INT64_T, MPI_SUM);
    struct totals totals = {.solves = (double)counts[0],
                            .steps = (double)counts[1],
                            .cell_sweeps =
                                (double)simulation->advector.sweeps * cells[0] * cells[1] * cells[2] * species,
                            .nitrogen = hc_family_budget(budgets, species, run->composition.nitrogen),
                            .everything = hc_family_budget(budgets, species, NULL),
                            .ozone_index = hc_mechanism_species_index(run->mechanism, "O3")};
    if (totals.ozone_index >= 0)
        totals.ozone = budgets[totals.ozone_index];
    return totals;
}

/* Collective. What the submitting threads have computed, which includes all reading and writing. */
static double master_seconds(void)
{
    struct timespec spent = {0};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &spent);
    double seconds = (double)spent.tv_sec + 1e-9 * (double)spent.tv_nsec;
    hc_job_reduce(&seconds, 1, MPI_DOUBLE, MPI_SUM);
    return seconds;
}

static void print(const struct hc_run *run, const struct totals *totals, const struct hc_report *report)
{
    const double *busy = report->busy_seconds, loop = MAX(run->loop_seconds, 1e-9);
    printf("%-11s %.3g million cell-solves a second; %.0f times faster than the day\n", "Throughput",
           totals->solves / loop / 1e6, (run->setting.duration - run->time_before) / loop);
    printf("%-11s %.0f cell-solves of %.1f steps, %.3g us each; %s\n", "Chemistry", totals->solves,
           totals->steps / MAX(totals->solves, 1), 1e6 * busy[HC_PHASE_CHEMISTRY] / MAX(totals->solves, 1),
           hc_solver_kernel(run->solver));
    printf("%-11s %.4g million cell-sweeps, %.3g ns each with halos\n", "Transport", totals->cell_sweeps / 1e6,
           1e9 * (busy[HC_PHASE_SWEEPS] + busy[HC_PHASE_HALOS]) / MAX(totals->cell_sweeps, 1));
    hc_report_print(report);
    const struct hc_balance *balance = &run->simulation.balance;
    if (balance->imbalance > 0)
        printf("%-11s the busiest rank had %.2f times its share at first, and %.2f at last; %d tiles moved\n",
               "Balance", balance->first_imbalance, balance->imbalance, balance->moved_tiles);
    const double first_ozone = totals->ozone_index < 0 ? 0 : run->composition.background[totals->ozone_index];
    if (first_ozone > 0)
        printf("%-11s %.1f ppb at the start, up to %.1f ppb at the end\n", "Ozone", 1e9 * first_ozone,
               1e9 * totals->ozone.peak);
    else if (totals->ozone_index >= 0)
        printf("%-11s up to %.1f ppb at the end\n", "Ozone", 1e9 * totals->ozone.peak);
    if (totals->nitrogen.terms[HC_BUDGET_FINAL] != 0)
        hc_grid_budget_print(&totals->nitrogen, "Nitrogen");
    printf("%-11s %.0f negative values raised to 0, adding %.3g mol in all\n", "Clipped",
           totals->everything.clipped_values, totals->everything.terms[HC_BUDGET_CLIPPED]);
    if (run->session.output)
        printf("%-11s %s\n", "Output", run->session.output);
    if (run->stations.path)
        printf("%-11s %s\n", "Stations", run->stations.path);
    if (run->selection.budget)
        printf("%-11s %s\n", "Budgets", run->selection.budget);
}

bool hc_run_summarise(struct hc_run *run, GError **error)
{
    g_autofree struct hc_grid_budget *budgets = hc_species_budgets(&run->simulation);
    if (hc_job.rank == 0 && run->selection.budget)
        hc_species_budgets_write(budgets, run->mechanism, run->selection.budget, error);
    if (!hc_job_agree(error))
        return false;
    const struct totals totals = add_up(run, budgets);
    struct hc_report report;
    hc_report_begin(&report, &run->session, run->simulation.tiles, run->solving.precision);
    hc_report_text(&report, "mechanism", run->setting.mechanism);
    hc_report_number(&report, "species", run->composition.species);
    hc_report_number(&report, "simulated_seconds", run->setting.duration - run->time_before);
    hc_report_number(&report, "loop_seconds", run->loop_seconds);
    hc_report_number(&report, "master_seconds", master_seconds());
    const double fields = run->simulation.advector.fields + 3; /* with the face fluxes */
    const int *cells = run->session.cells;
    hc_report_number(&report, "state_bytes",
                     fields * cells[0] * cells[1] * cells[2] * (double)hc_value_bytes(run->solving.precision));
    hc_report_number(&report, "chemistry/cell_solves", totals.solves);
    hc_report_number(&report, "chemistry/solver_steps", totals.steps);
    hc_report_number(&report, "chemistry/clipped_values", totals.everything.clipped_values);
    hc_report_text(&report, "chemistry/kernel", hc_solver_kernel(run->solver));
    hc_report_number(&report, "transport/cell_sweeps", totals.cell_sweeps);
    hc_report_number(&report, "weather/busy_seconds", report.busy_seconds[HC_PHASE_WEATHER]);
    hc_report_number(&report, "columns/busy_seconds", report.busy_seconds[HC_PHASE_MIXING]);
    hc_report_number(&report, "output/busy_seconds", report.busy_seconds[HC_PHASE_OUTPUT]);
    const struct hc_balance *balance = &run->simulation.balance;
    if (balance->imbalance > 0) {
        hc_report_number(&report, "balance/first_imbalance", balance->first_imbalance);
        hc_report_number(&report, "balance/last_imbalance", balance->imbalance);
        hc_report_number(&report, "balance/moved_tiles", balance->moved_tiles);
    }
    hc_grid_budget_report(&totals.nitrogen, "budgets/nitrogen", &report);
    if (totals.ozone_index >= 0)
        hc_grid_budget_report(&totals.ozone, "budgets/ozone", &report);
    if (hc_job.rank == 0 && !run->session.quiet)
        print(run, &totals, &report);
    return hc_report_end(&report, &run->session, error);
}
