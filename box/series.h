/* Inputs that vary in time, along straight lines between the rows of tables. Each is defined as a formula of the clock
 * and of its values at the two knots around it, and no solver call crosses a knot of any table. */
#ifndef BOX_SERIES_H
#define BOX_SERIES_H

#include "box/ensemble.h"

struct hc_series_file {
    struct hc_csv *table;
    int time_column;
    int *ids;           /* of each column, as hc_identify_columns gives them */
    size_t first, last; /* the rows that the run reads */
    /* Where its inputs start among a cell's: the line's start and span, then each column's value at both ends. */
    guint first_input;
};

struct hc_series {
    double start; /* of the run, in s */
    struct hc_series_file *files;
    int file_count;
    GPtrArray *input_names; /* what the formulas read from each cell */
    GPtrArray *column_names;
    GArray *start_values; /* double: of those columns, at the start */
};

/* Reads tables that each cover the times from start to end, and adds their definitions to the mechanism and the spec.
 * paths may be NULL. The series is to be cleared even after an error. */
bool hc_series_read(struct hc_series *series, char **paths, struct hc_mechanism *mechanism,
                    struct hc_mechanism_spec *spec, double start, double end, GError **error);
void hc_series_clear(struct hc_series *series);

/* Gives one cell, whose first inputs are the series', the lines that hold elapsed seconds after the start. Returns the
 * elapsed time at which another line takes over, or infinity. */
double hc_series_fill(const struct hc_series *series, double elapsed, double *inputs);
/* The same for every cell. */
double hc_series_apply(const struct hc_series *series, double elapsed, struct hc_ensemble *ensemble);

static inline double hc_series_time(const struct hc_series_file *file, size_t row)
{
    return hc_csv_at(file->table, row, file->time_column);
}

/* The input that holds a column's value at the start of the line. The next holds that at its end. */
static inline guint hc_series_input(const struct hc_series_file *file, int column)
{
    return file->first_input + 2 * (column + (column < file->time_column));
}

#endif
