/* What hetchem box writes and prints. */
#include <math.h>

#include "base/number.h"
#include "box/budget.h"
#include "box/run.h"

static bool has_times(const struct hc_box_run *box)
{
    return !isnan(box->request.every);
}

void hc_box_write_headers(const struct hc_box_run *box)
{
    char **reactions = hc_mechanism_list(box->mechanism, HC_LIST_REACTIONS);
    for (int table = 0; table < HC_BOX_TABLES; table++) {
        FILE *stream = box->tables[table].stream;
        const bool of_species = table == HC_BOX_CONCENTRATIONS;
        const int columns = of_species ? box->ensemble.species_count : box->reaction_count;
        if (stream && has_times(box))
            fputs("time,cell,", stream);
        for (int i = 0; stream && i < columns; i++) {
            hc_csv_write_text(stream, of_species ? hc_mechanism_species_name(box->mechanism, i) : reactions[i]);
            fputc(i + 1 < columns ? ',' : '\n', stream);
        }
    }
    hc_list_free(reactions);
}

static void write_row(const struct hc_box_run *box, enum hc_box_table table, double time, size_t cell, double *values,
                      int count)
{
    FILE *stream = box->tables[table].stream;
    if (!stream)
        return;
    if (has_times(box))
        fprintf(stream, "%s,%zu,", hc_spell_number(time).text, cell + 1);
    for (int i = 0; box->failed[cell] && i < count; i++)
        values[i] = NAN;
    hc_csv_write_numbers(stream, values, count);
}

static void count_negatives(struct hc_box_run *box, size_t cell, const double *concentrations)
{
    box->negatives.written += box->ensemble.species_count;
    for (int s = 0; s < box->ensemble.species_count; s++) {
        box->negatives.count += concentrations[s] < 0;
        if (concentrations[s] < box->negatives.lowest) {
            box->negatives.lowest = concentrations[s];
            box->negatives.species = s;
            box->negatives.cell = cell;
        }
    }
}

bool hc_box_write_rows(struct hc_box_run *box, double time)
{
    const int reactions = box->reaction_count;
    g_autofree double *rate_constants = g_new(double, reactions);
    for (size_t c = 0; c < box->ensemble.count; c++) {
        double *concentrations = box->ensemble.concentrations + c * box->ensemble.species_count;
        write_row(box, HC_BOX_CONCENTRATIONS, time, c, concentrations, box->ensemble.species_count);
        count_negatives(box, c, concentrations);
        if (box->row_fluxes) {
            write_row(box, HC_BOX_FLUXES, time, c, box->row_fluxes + c * reactions, reactions);
            memset(box->row_fluxes + c * reactions, 0, reactions * sizeof(double));
        }
        if (box->tables[HC_BOX_RATE_CONSTANTS].stream)
            hc_solver_rate_constants(box->solver, &box->cells, c, time, rate_constants);
        write_row(box, HC_BOX_RATE_CONSTANTS, time, c, rate_constants, reactions);
    }
    for (int table = 0; table < HC_BOX_TABLES; table++)
        if (box->tables[table].stream && ferror(box->tables[table].stream))
            return false;
    return true;
}

/* Of the mean over the cells that were solved. They go to the standard output unless a table does. */
static void print_budgets(const struct hc_box_run *box, size_t solved)
{
    g_autofree double *mean = g_new0(double, box->reaction_count);
    for (size_t c = 0; c < box->ensemble.count; c++)
        for (int r = 0; !box->failed[c] && r < box->reaction_count; r++)
            mean[r] += box->run_fluxes[c * box->reaction_count + r] / (double)solved;
    FILE *stream = stdout;
    for (int table = 0; table < HC_BOX_TABLES; table++)
        stream = box->tables[table].stream == stdout ? stderr : stream;
    g_autofree char *span = solved > 1
                                ? g_strdup_printf("%g s, in the mean of %zu cells", box->request.duration, solved)
                                : g_strdup_printf("%g s", box->request.duration);
    for (guint i = 0; i < box->budgets->len; i++)
        hc_budget_print(stream, box->mechanism, g_array_index(box->budgets, int, i), mean, span);
}

bool hc_box_finish(struct hc_box_run *box, GError **error)
{
    const size_t solved = box->ensemble.count - box->failed_count;
    bool kept_old_file = false;
    for (int i = 0; i < HC_BOX_TABLES; i++) {
        struct hc_destination *table = &box->tables[i];
        if (solved == 0 && table->replaces)
            kept_old_file = true;
        else if (table->stream && !hc_destination_commit(table, error))
            return false;
    }
    if (box->budgets->len > 0 && solved > 0)
        print_budgets(box, solved);
    if (box->negatives.count > 0 && !box->request.quiet)
        fprintf(stderr,
                "warning: %zu of %zu concentrations are negative, and are not clipped; the lowest is %s = %.3g "
                "in cell %zu\n",
                box->negatives.count, box->negatives.written,
                hc_mechanism_species_name(box->mechanism, box->negatives.species), box->negatives.lowest,
                box->negatives.cell + 1);
    if (box->failed_count > 0)
        g_set_error(error, HC_ERROR, HC_FAILED, "%zu of %zu cells could not be solved; %s", box->failed_count,
                    box->ensemble.count,
                    kept_old_file ? "existing files are left as they were" : "their rows hold nan");
    return box->failed_count == 0;
}
