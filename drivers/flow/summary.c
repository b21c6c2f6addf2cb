#include "drivers/flow/summary.h"

#include <stdio.h>

#include "base/solver_options.h"
#include "drivers/report.h"
#include "runtime/job.h"

enum { MOST_ROWS_PRINTED = 16 };

/* Errors are changes that the grid's ends do not explain, over the larger total. Momentum's scale is sqrt(2 mass
 * energy). */
struct outcome {
    double mass, momentum, energy, fluid, species;
    double floors, updates, clipped;
    int64_t chemistry[2]; /* cell solves, solver steps */
};

static double relative_change(double before, double after)
{
    return before == after ? 0 : (after - before) / fmax(fabs(before), fabs(after));
}

static double count_clipped(const struct hc_chemistry *chemistry)
{
    double count = 0;
    for (const struct hc_reacting_tile *own = chemistry->each; own && own->tile; own++) {
        const double *ledger = hc_store_acquire(&own->ledger);
        for (size_t i = HC_CLIPPED_COUNT; i < own->ledger.bytes / sizeof *ledger; i += HC_ENTRIES)
            count += ledger[i];
        hc_store_release(&own->ledger);
    }
    return count;
}

static struct outcome measure(struct hc_flow *flow, const double *before)
{
    const int *cells = flow->problem->cells;
    double *after = hc_flow_totals(flow), excess[HC_CONSERVED],
           counts[] = {flow->floors, count_clipped(&flow->chemistry)};
    hc_sum_over_job(flow->entered, HC_CONSERVED);
    hc_job_reduce(counts, 2, MPI_DOUBLE, MPI_SUM); /* whole numbers, so exact */
    for (int k = 0; k < HC_CONSERVED; k++)
        excess[k] = after[k] - before[k] - hc_sum_value(&flow->entered[k]);

    const double mass = fmax(before[HC_DENSITY], after[HC_DENSITY]), energy = fmax(before[HC_ENERGY], after[HC_ENERGY]);
    const double *momentum = excess + HC_MOMENTUM;
    struct outcome outcome = {.mass = fabs(excess[HC_DENSITY]) / mass,
                              .momentum = fmax(fabs(momentum[HC_X]), fmax(fabs(momentum[HC_Y]), fabs(momentum[HC_Z]))) /
                                          sqrt(2 * mass * energy),
                              .energy = fabs(excess[HC_ENERGY]) / energy,
                              .fluid = relative_change(before[HC_TOTAL_FLUID], after[HC_TOTAL_FLUID]),
                              .floors = counts[0],
                              .clipped = counts[1],
                              .updates = (double)cells[HC_X] * cells[HC_Y] * cells[HC_Z] * (double)flow->steps,
                              .chemistry = {flow->chemistry.solved_cells, flow->chemistry.steps}};
    for (int i = HC_TOTAL_SPECIES; i < HC_TOTAL_SPECIES + hc_flow_species(flow->problem); i++)
        outcome.species = fmax(outcome.species, fabs(relative_change(before[i], after[i])));
    hc_job_reduce(outcome.chemistry, 2, MPI_INT64_T, MPI_SUM);
    g_free(after);
    return outcome;
}

static void print_interface(const GArray *history)
{
    const guint stride = (history->len + MOST_ROWS_PRINTED - 1) / MOST_ROWS_PRINTED;
    printf("%-11s %8s %8s %10s\n", "Interface", "time", "radius", "mix width");
    for (guint i = 0; i < history->len; i++) {
        const struct hc_interface *row = &g_array_index(history, struct hc_interface, i);
        if (i % stride == 0 || i == history->len - 1)
            printf("%-11s %8.4g %8.4g %10.4g\n", "", row->time, row->radius, row->width);
    }
}

static void print_summary(const struct hc_flow *flow, const struct hc_flow_log *log, const struct outcome *outcome)
{
    const struct hc_flow_case *problem = flow->problem;
    printf("%-11s %s, %dx%dx%d cells, %s, %s precision: %lld steps to t = %.6g\n", "Flow", problem->name,
           problem->cells[HC_X], problem->cells[HC_Y], problem->cells[HC_Z],
           problem->gas.fluids == 2 ? "two fluids" : "one fluid", hc_precision_name(flow->solving.precision),
           (long long)flow->steps, flow->time);
    printf("%-11s %.3g million cell updates a second\n", "Speed",
           1e-6 * outcome->updates / fmax(log->step_seconds, 1e-6));
    if (!problem->implosion.radius)
        printf("%-11s errors in mass %.1e, momentum %.1e, energy %.1e\n", "Conserved", outcome->mass, outcome->momentum,
               outcome->energy);
    if (problem->gas.fluids == 2)
        printf("%-11s its mass in the grid changed by %.1e of itself\n", "Fluid 1", outcome->fluid);
    if (problem->mechanism)
        printf("%-11s %lld cell solves; %.0f negative values were raised to 0\n", "Chemistry",
               (long long)outcome->chemistry[0], outcome->clipped);
    else if (hc_flow_species(problem))
        printf("%-11s no amount in the grid changed by more than %.1e of itself\n", "Species", outcome->species);
    printf("%-11s %.0f densities or pressures were raised\n", "Floors", outcome->floors);
    if (log->interface->len)
        print_interface(log->interface);
}

static void report_interface(const struct hc_report *report, const GArray *history)
{
    struct hc_yaml *rows = hc_yaml_set(report->document, "interface", hc_yaml_new_list());
    for (guint i = 0; i < history->len; i++) {
        const struct hc_interface *row = &g_array_index(history, struct hc_interface, i);
        struct hc_yaml *entry = hc_yaml_append(rows, hc_yaml_new_map());
        hc_yaml_set(entry, "time", hc_yaml_new_number(row->time));
        hc_yaml_set(entry, "radius", hc_yaml_new_number(row->radius));
        hc_yaml_set(entry, "mix_width", hc_yaml_new_number(row->width));
    }
}

static void fill_report(struct hc_report *report, const struct hc_flow *flow, const struct hc_flow_log *log,
                        const struct outcome *outcome)
{
    const struct hc_flow_case *problem = flow->problem;
    const int fields = hc_gas_fields(problem->gas.fluids) + hc_flow_species(problem);
    hc_report_text(report, "flow/case", problem->name);
    hc_report_number(report, "flow/time", flow->time);
    hc_report_number(report, "flow/steps", (double)flow->steps);
    hc_report_number(report, "flow/cell_updates", outcome->updates);
    hc_report_number(report, "flow/step_seconds", log->step_seconds);
    hc_report_number(report, "flow/floors", outcome->floors);
    hc_report_number(report, "flow/mass_error", problem->implosion.radius ? NAN : outcome->mass);
    hc_report_number(report, "flow/momentum_error", problem->implosion.radius ? NAN : outcome->momentum);
    hc_report_number(report, "flow/energy_error", problem->implosion.radius ? NAN : outcome->energy);
    hc_report_number(report, "flow/fluid_mass_change", outcome->fluid);
    hc_report_number(report, "flow/species_change", outcome->species);
    hc_report_number(report, "transport/cell_sweeps",
                     (double)problem->cells[HC_X] * problem->cells[HC_Y] * problem->cells[HC_Z] * fields *
                         (double)flow->dynamics.sweeps);
    hc_report_number(report, "chemistry/cell_solves", (double)outcome->chemistry[0]);
    hc_report_number(report, "chemistry/solver_steps", (double)outcome->chemistry[1]);
    hc_report_number(report, "chemistry/clipped_values", outcome->clipped);
    if (log->interface->len)
        report_interface(report, log->interface);
}

bool hc_flow_summarise(struct hc_flow *flow, const struct hc_flow_log *log, GError **error)
{
    struct hc_report report;
    hc_tasks_wait();
    const struct outcome outcome = measure(flow, log->initial_totals);
    hc_report_begin(&report, flow->session, flow->tiles, flow->solving.precision);
    if (hc_job.rank == 0)
        fill_report(&report, flow, log, &outcome);
    if (hc_job.rank == 0 && !flow->session->quiet) {
        print_summary(flow, log, &outcome);
        hc_report_print(&report);
        if (flow->session->output)
            printf("%-11s %s\n", "Output", flow->session->output);
    }
    return hc_report_end(&report, flow->session, error);
}
