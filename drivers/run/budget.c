#include "drivers/run/budget.h"

#include <stdio.h>

#include "formats/csv.h"
#include "formats/destination.h"
#include "runtime/job.h"
#include "runtime/sum.h"

static const char *const names[HC_BUDGET_TERMS] = {"initial",   "emitted", "deposited", "inflow",   "outflow",
                                                   "chemistry", "clipped", "final",     "residual", "west",
                                                   "east",      "south",   "north",     "top"};

enum { CLIPPED_VALUES = HC_BUDGET_TERMS, SUMS };

/* Of one species. */
struct sums {
    struct hc_sum of[SUMS];
};

static void add_ledger(const struct hc_store *store, int species, struct sums *sums, double *peaks)
{
    const double *ledger = hc_store_acquire(store);
    for (size_t row = 0; row < store->bytes / sizeof(double[HC_ENTRIES]); row++) {
        const double *entries = ledger + row * HC_ENTRIES;
        struct hc_sum *of = sums[row % species].of;
        hc_sum_add(&of[HC_BUDGET_INITIAL], entries[HC_INITIAL]);
        hc_sum_add(&of[HC_BUDGET_EMITTED], entries[HC_EMITTED]);
        hc_sum_add(&of[HC_BUDGET_CHEMISTRY], entries[HC_REACTED]);
        hc_sum_add(&of[HC_BUDGET_CLIPPED], entries[HC_CLIPPED]);
        hc_sum_add(&of[HC_BUDGET_FINAL], entries[HC_FINAL]);
        hc_sum_add(&of[CLIPPED_VALUES], entries[HC_CLIPPED_COUNT]);
        peaks[row % species] = MAX(peaks[row % species], entries[HC_FINAL_PEAK]);
    }
    hc_store_release(store);
}

static void add_crossed(const struct hc_store *store, int species_count, int end, struct sums *sums)
{
    const double *crossed = hc_store_acquire(store);
    for (size_t i = 0; i < store->bytes / sizeof(double); i++) {
        const int species = (int)(i / HC_PLANE % (HC_FIRST_TRACER + species_count)) - HC_FIRST_TRACER;
        if (species < 0)
            continue;
        hc_sum_add(&sums[species].of[crossed[i] > 0 ? HC_BUDGET_INFLOW : HC_BUDGET_OUTFLOW], crossed[i]);
        hc_sum_add(&sums[species].of[end], crossed[i]);
    }
    hc_store_release(store);
}

static void add_accounts(const struct hc_columns *columns, const struct hc_tile *tile, struct sums *sums)
{
    const double *accounts = hc_store_acquire(&columns->each[tile->index].accounts);
    const int count = hc_column_count(hc_tile_shape(tile, 0));
    for (int species = 0; species < columns->step.species; species++) {
        for (int column = 0; column < count && columns->slots[species] >= 0; column++) {
            const double *entries =
                accounts + hc_column_key(columns->step, column, columns->slots[species]) * HC_SLOT_ENTRIES;
            hc_sum_add(&sums[species].of[HC_BUDGET_EMITTED], entries[HC_SLOT_EMITTED]);
            hc_sum_add(&sums[species].of[HC_BUDGET_DEPOSITED], -entries[HC_SLOT_DEPOSITED]);
        }
    }
    hc_store_release(&columns->each[tile->index].accounts);
}

static struct hc_grid_budget budget_from(struct sums *sums, double peak)
{
    struct hc_grid_budget budget = {.clipped_values = hc_sum_value(&sums->of[CLIPPED_VALUES]), .peak = peak};
    for (int term = 0; term < HC_BUDGET_TERMS; term++) {
        budget.terms[term] = hc_sum_value(&sums->of[term]);
        if (term <= HC_BUDGET_FINAL)
            hc_sum_add(&sums->of[HC_BUDGET_RESIDUAL],
                       term == HC_BUDGET_FINAL ? budget.terms[term] : -budget.terms[term]);
    }
    return budget;
}

struct hc_grid_budget *hc_species_budgets(const struct hc_simulation *simulation)
{
    const int species = simulation->composition->species;
    g_autofree struct sums *sums = g_new0(struct sums, species);
    g_autofree double *peaks = g_new0(double, species);
    for (int i = 0; i < simulation->tiles->count; i++) {
        add_ledger(&simulation->chemistry.each[i].ledger, species, sums, peaks);
        if (simulation->columns.needed)
            add_accounts(&simulation->columns, &simulation->tiles->own[i], sums);
        for (int axis = HC_X; axis <= HC_Z; axis++)
            for (int side = HC_LOW; side <= HC_HIGH; side++)
                if (simulation->advector.each[i].crossed[axis][side].memory)
                    add_crossed(&simulation->advector.each[i].crossed[axis][side], species,
                                HC_BUDGET_ENDS + 2 * axis + (axis == HC_Z ? 0 : side), sums);
    }
    hc_sum_over_job((struct hc_sum *)sums, species * SUMS);
    hc_job_reduce(peaks, species, MPI_DOUBLE, MPI_MAX);
    struct hc_grid_budget *budgets = g_new(struct hc_grid_budget, species);
    for (int i = 0; i < species; i++)
        budgets[i] = budget_from(&sums[i], peaks[i]);
    return budgets;
}

struct hc_grid_budget hc_family_budget(const struct hc_grid_budget *budgets, int species, const double *weights)
{
    struct sums sums = {0};
    for (int i = 0; i < species; i++) {
        const double weight = weights ? weights[i] : 1;
        for (int term = 0; term < HC_BUDGET_TERMS && weight != 0; term++)
            if (term != HC_BUDGET_RESIDUAL)
                hc_sum_add(&sums.of[term], weight * budgets[i].terms[term]);
        hc_sum_add(&sums.of[CLIPPED_VALUES], weight != 0 ? budgets[i].clipped_values : 0);
    }
    return budget_from(&sums, NAN);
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
    for (int term = 0; term <= HC_BUDGET_RESIDUAL; term++) {
        const bool total = term == HC_BUDGET_INITIAL || term == HC_BUDGET_FINAL;
        if (term == HC_BUDGET_DEPOSITED && budget->terms[term] == 0)
            continue;
        printf(total ? "%-11s %-10s %13.6e mol" : "%-11s %-10s %+13.6e", term ? "" : heading, names[term],
               budget->terms[term]);
        if (term == HC_BUDGET_RESIDUAL && budget->terms[HC_BUDGET_FINAL] != 0)
            printf(" (%.1e of the final)", fabs(budget->terms[term] / budget->terms[HC_BUDGET_FINAL]));
        printf("\n");
    }
}

bool hc_species_budgets_write(const struct hc_grid_budget *budgets, const struct hc_mechanism *mechanism,
                              const char *path, GError **error)
{
    struct hc_destination destination;
    if (hc_destination_open(&destination, path, error)) {
        fputs("species", destination.stream);
        for (int term = 0; term < HC_BUDGET_TERMS; term++)
            fprintf(destination.stream, ",%s", names[term]);
        fputs(",change\n", destination.stream);
        for (int species = 0; species < hc_mechanism_species_count(mechanism); species++) {
            double row[HC_BUDGET_TERMS + 1];
            memcpy(row, budgets[species].terms, sizeof budgets->terms);
            row[HC_BUDGET_TERMS] = row[HC_BUDGET_FINAL] - row[HC_BUDGET_INITIAL];
            hc_csv_write_text(destination.stream, hc_mechanism_species_name(mechanism, species));
            fputc(',', destination.stream);
            hc_csv_write_numbers(destination.stream, row, G_N_ELEMENTS(row));
        }
        hc_destination_commit(&destination, error);
    }
    hc_destination_close(&destination);
    return !*error;
}
