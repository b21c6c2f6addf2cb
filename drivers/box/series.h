/* Inputs that vary in time, along straight lines between the rows of a table. Each is defined as a formula of the clock
 * and of its values at the two knots around it, and no solver call crosses a knot. */
#ifndef DRIVERS_BOX_SERIES_H
#define DRIVERS_BOX_SERIES_H

#include "drivers/box/ensemble.h"

struct hc_series {
    struct hc_csv *table; /* NULL for a run that has no series */
    int time_column;
    GPtrArray *input_names; /* what the formulas read from each cell */
    size_t knot;            /* the row that starts the present line */
};

/* Reads a table that covers the times from start to end, and adds its definitions to the mechanism and the recipe.
 * The series is to be cleared even after an error. */
bool hc_series_read(struct hc_series *series, const char *path, struct hc_mechanism *mechanism,
                    struct hc_recipe *recipe, double start, double end, GError **error);
void hc_series_clear(struct hc_series *series);

/* Gives the ensemble, whose extra inputs are the series', the line that holds elapsed seconds after start. Returns the
 * elapsed time at which another line takes over, or infinity. Calls must go forward in time. */
double hc_series_apply(struct hc_series *series, double start, double elapsed, struct hc_ensemble *ensemble);

#endif
