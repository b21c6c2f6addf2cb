#include "box/series.h"

#include <math.h>

#include "box/values.h"

static bool is_time(const char *name)
{
    g_autofree char *word = g_ascii_strdown(name, -1);
    return g_strv_contains((const char *[]){"time", "time (s)", "time [s]", "time.s", NULL}, word);
}

static bool is_known(const char *name, const void *mechanism, GError **error)
{
    return is_time(name) || hc_mechanism_knows(name, mechanism, error);
}

static bool check_times(const struct hc_series_file *file, double start, double end, GError **error)
{
    const size_t last = file->table->lines->len - 1;
    for (size_t row = 1; row <= last; row++)
        if (hc_series_time(file, row) < hc_series_time(file, row - 1))
            return hc_refuse(error, hc_csv_place(file->table, row),
                             "time goes back from %.15g to %.15g s; sort the rows", hc_series_time(file, row - 1),
                             hc_series_time(file, row));
    const double rounding = 4 * DBL_EPSILON * fabs(end), from = hc_series_time(file, 0);
    if (from > start || hc_series_time(file, last) < end - rounding)
        return hc_refuse(error, hc_csv_place(file->table, from > start ? 0 : last),
                         "the series covers %.15g to %.15g s, but the run needs %.15g to %.15g s; extend it, or change "
                         "--start or --duration",
                         from, hc_series_time(file, last), start, end);
    return true;
}

/* The last row that is at most elapsed seconds after start. The first row is not after start. */
static size_t find_knot(const struct hc_series_file *file, double start, double elapsed)
{
    size_t low = 0, high = file->table->lines->len;
    while (high - low > 1) {
        const size_t middle = low + (high - low) / 2;
        if (hc_series_time(file, middle) - start <= elapsed)
            low = middle;
        else
            high = middle;
    }
    return low;
}

static bool check_target(const struct hc_series *series, const struct hc_series_file *file, int column,
                         const struct hc_mechanism *mechanism, const struct hc_mechanism_spec *spec, GError **error)
{
    const char *name = file->table->names->pdata[column];
    const struct hc_place header = file->table->header;
    const int id = file->ids[column];
    if (id < hc_mechanism_species_count(mechanism))
        return hc_refuse(error, header,
                         "%s is a variable species; a series gives inputs, fixed species and rate constants", name);
    for (const struct hc_series_file *earlier = series->files; earlier < file; earlier++)
        for (guint other = 0; other < earlier->table->names->len; other++)
            if (earlier->ids[other] == id)
                return hc_refuse(error, header, "%s is also a column of %s; keep one", name,
                                 earlier->table->header.file);
    return !hc_mechanism_spec_gives(spec, mechanism, id) ||
           hc_refuse(error, header, "%s is also given by --set or --define; keep one", name);
}

static bool read_file(const struct hc_series *series, struct hc_series_file *file, const char *path,
                      const struct hc_mechanism *mechanism, const struct hc_mechanism_spec *spec, double end,
                      GError **error)
{
    const struct hc_csv *table = file->table = hc_csv_read(path, is_known, mechanism, error);
    if (!table)
        return false;
    const int columns = (int)table->names->len;
    while (file->time_column < columns && !is_time(table->names->pdata[file->time_column]))
        file->time_column++;
    if (file->time_column == columns || columns == 1)
        return hc_refuse(error, table->header, "a series needs a column named time, in s, and at least one other");
    file->ids = hc_identify_columns(table, file->time_column, mechanism, error);
    if (!file->ids || !check_times(file, series->start, end, error))
        return false;
    file->first = file->last = find_knot(file, series->start, 0);
    while (file->last + 1 < table->lines->len && hc_series_time(file, file->last) < end)
        file->last++;
    for (int column = 0; column < columns; column++)
        if (column != file->time_column && !(check_target(series, file, column, mechanism, spec, error) &&
                                             hc_check_column(table, column, file->first, file->last, mechanism, error)))
            return false;
    return true;
}

static const char *add_input(struct hc_series *series, char *name)
{
    g_ptr_array_add(series->input_names, name);
    return name;
}

static double start_value(const struct hc_series_file *file, int column, double start)
{
    const size_t from = file->first, to = MIN(from + 1, file->last);
    const double value = hc_csv_at(file->table, from, column), time = hc_series_time(file, from);
    if (to == from)
        return value;
    return value + (hc_csv_at(file->table, to, column) - value) * ((start - time) / (hc_series_time(file, to) - time));
}

static bool define_columns(struct hc_series *series, int number, struct hc_mechanism *mechanism,
                           struct hc_mechanism_spec *spec, GError **error)
{
    struct hc_series_file *file = &series->files[number - 1];
    file->first_input = series->input_names->len;
    const char *start = add_input(series, g_strdup_printf("series%d_start", number));
    const char *span = add_input(series, g_strdup_printf("series%d_span", number));
    for (int column = 0; column < (int)file->table->names->len; column++) {
        if (column == file->time_column)
            continue;
        g_ptr_array_add(series->column_names, file->table->names->pdata[column]);
        g_array_append_vals(series->start_values, &(double){start_value(file, column, series->start)}, 1);
        const char *from = add_input(series, g_strdup_printf("series%d_from_%d", number, column + 1));
        const char *to = add_input(series, g_strdup_printf("series%d_to_%d", number, column + 1));
        /* MIN keeps rounding from carrying a line past its end, and so a value past zero. */
        g_autofree char *formula =
            g_strdup_printf("%s + (%s - %s)*MIN(1.0d0, (TIME - %s)/%s)", from, to, from, start, span);
        if (!hc_mechanism_spec_define(spec, mechanism, file->table->names->pdata[column], formula, error))
            return false;
    }
    return true;
}

bool hc_series_read(struct hc_series *series, char **paths, struct hc_mechanism *mechanism,
                    struct hc_mechanism_spec *spec, double start, double end, GError **error)
{
    const int count = paths ? (int)g_strv_length(paths) : 0;
    *series = (struct hc_series){start,
                                 g_new0(struct hc_series_file, count),
                                 count,
                                 g_ptr_array_new_with_free_func(g_free),
                                 g_ptr_array_new(),
                                 g_array_new(FALSE, FALSE, sizeof(double))};
    for (int i = 0; i < count; i++)
        if (!read_file(series, &series->files[i], paths[i], mechanism, spec, end, error))
            return false;
    for (int i = 0; i < count; i++)
        if (!define_columns(series, i + 1, mechanism, spec, error))
            return false;
    return true;
}

void hc_series_clear(struct hc_series *series)
{
    for (int i = 0; i < series->file_count; i++) {
        hc_csv_free(series->files[i].table);
        g_free(series->files[i].ids);
    }
    g_free(series->files);
    g_clear_pointer(&series->column_names, g_ptr_array_unref);
    g_clear_pointer(&series->start_values, g_array_unref);
    g_clear_pointer(&series->input_names, g_ptr_array_unref);
}

double hc_series_fill(const struct hc_series *series, double elapsed, double *inputs)
{
    double next = INFINITY;
    for (int i = 0; i < series->file_count; i++) {
        const struct hc_series_file *file = &series->files[i];
        const size_t from = find_knot(file, series->start, elapsed), to = MAX(from, MIN(from + 1, file->last));
        inputs[file->first_input] = hc_series_time(file, from);
        inputs[file->first_input + 1] = to > from ? hc_series_time(file, to) - hc_series_time(file, from) : 1;
        for (int column = 0; column < (int)file->table->names->len; column++)
            if (column != file->time_column) {
                inputs[hc_series_input(file, column)] = hc_csv_at(file->table, from, column);
                inputs[hc_series_input(file, column) + 1] = hc_csv_at(file->table, to, column);
            }
        if (to > from)
            next = fmin(next, hc_series_time(file, to) - series->start);
    }
    return next;
}

double hc_series_apply(const struct hc_series *series, double elapsed, struct hc_ensemble *ensemble)
{
    const double next = hc_series_fill(series, elapsed, ensemble->inputs);
    for (size_t c = 1; c < ensemble->count; c++)
        memcpy(ensemble->inputs + c * ensemble->input_names->len, ensemble->inputs,
               series->input_names->len * sizeof(double));
    return next;
}
