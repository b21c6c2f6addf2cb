#include "drivers/box/series.h"

#include <math.h>

static bool is_time(const char *name)
{
    g_autofree char *word = g_ascii_strdown(name, -1);
    return g_strv_contains((const char *[]){"time", "time (s)", "time [s]", "time.s", NULL}, word);
}

static bool is_known(const char *name, const void *mechanism, GError **error)
{
    return is_time(name) || hc_mechanism_knows(name, mechanism, error);
}

static double time_at(const struct hc_series *series, size_t row)
{
    return hc_csv_at(series->table, row, series->time_column);
}

static bool check_times(const struct hc_series *series, double start, double end, GError **error)
{
    const size_t last = series->table->lines->len - 1;
    for (size_t row = 1; row <= last; row++)
        if (time_at(series, row) < time_at(series, row - 1))
            return hc_refuse(error, hc_csv_place(series->table, row),
                             "time goes back from %.15g to %.15g s; sort the rows", time_at(series, row - 1),
                             time_at(series, row));
    const double rounding = 4 * DBL_EPSILON * fabs(end);
    if (time_at(series, 0) > start || time_at(series, last) < end - rounding)
        return hc_refuse(error, hc_csv_place(series->table, time_at(series, 0) > start ? 0 : last),
                         "the series covers %.15g to %.15g s, but the run needs %.15g to %.15g s; extend it, or change "
                         "--start or --duration",
                         time_at(series, 0), time_at(series, last), start, end);
    return true;
}

static bool define_column(struct hc_series *series, int column, int id, struct hc_mechanism *mechanism,
                          struct hc_recipe *recipe, GError **error)
{
    const char *name = series->table->names->pdata[column];
    if (id < hc_mechanism_species_count(mechanism))
        return hc_refuse(error, series->table->header,
                         "%s is a variable species; a series gives inputs, fixed species and rate constants", name);
    if (hc_recipe_gives(recipe, mechanism, id))
        return hc_refuse(error, series->table->header, "%s is also given by --set or --define; keep one", name);
    char *from = g_strdup_printf("series_from_%d", column + 1), *to = g_strdup_printf("series_to_%d", column + 1);
    g_ptr_array_add(series->input_names, from);
    g_ptr_array_add(series->input_names, to);
    /* MIN keeps rounding from carrying a line past its end, and so a value past zero. */
    g_autofree char *formula =
        g_strdup_printf("%s + (%s - %s)*MIN(1.0d0, (TIME - series_start)/series_span)", from, to, from);
    return hc_recipe_define(recipe, mechanism, name, formula, error);
}

bool hc_series_read(struct hc_series *series, const char *path, struct hc_mechanism *mechanism,
                    struct hc_recipe *recipe, double start, double end, GError **error)
{
    *series = (struct hc_series){.table = hc_csv_read(path, is_known, mechanism, error),
                                 .input_names = g_ptr_array_new_with_free_func(g_free)};
    if (!series->table)
        return false;
    const int columns = (int)series->table->names->len;
    while (series->time_column < columns && !is_time(series->table->names->pdata[series->time_column]))
        series->time_column++;
    if (series->time_column == columns || columns == 1)
        return hc_refuse(error, series->table->header,
                         "a series needs a column named time, in s, and at least one other");
    g_autofree int *ids = hc_identify_columns(series->table, series->time_column, mechanism, error);
    if (!ids || !check_times(series, start, end, error))
        return false;
    g_ptr_array_add(series->input_names, g_strdup("series_start"));
    g_ptr_array_add(series->input_names, g_strdup("series_span"));
    for (int column = 0; column < columns; column++)
        if (column != series->time_column && !define_column(series, column, ids[column], mechanism, recipe, error))
            return false;
    return true;
}

void hc_series_clear(struct hc_series *series)
{
    hc_csv_free(series->table);
    g_clear_pointer(&series->input_names, g_ptr_array_unref);
}

double hc_series_apply(struct hc_series *series, double start, double elapsed, struct hc_ensemble *ensemble)
{
    if (!series->table)
        return INFINITY;
    const size_t last = series->table->lines->len - 1;
    while (series->knot < last && time_at(series, series->knot + 1) - start <= elapsed)
        series->knot++;
    const size_t from = series->knot, to = MIN(from + 1, last);
    for (size_t c = 0; c < ensemble->count; c++) {
        double *input = ensemble->inputs + c * ensemble->input_names->len;
        *input++ = time_at(series, from);
        *input++ = to > from ? time_at(series, to) - time_at(series, from) : 1;
        for (int column = 0; column < (int)series->table->names->len; column++)
            if (column != series->time_column) {
                *input++ = hc_csv_at(series->table, from, column);
                *input++ = hc_csv_at(series->table, to, column);
            }
    }
    return to > from ? time_at(series, to) - start : INFINITY;
}
