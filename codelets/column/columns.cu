/* The device's loops over codelets/column/column.h. */
#include <hetchem/vector/device.h>

#include "codelets/column/column.h"

HC_KERNEL(HC_COLUMN_THREADS)
hc_prepare_columns(struct hc_column_step step, HC_GLOBAL hc_real *state, HC_GLOBAL hc_real *surroundings)
{
    const int column = hc_group() * HC_COLUMN_THREADS + hc_thread();
    if (column < hc_column_count(step.shape))
        hc_prepare_column(step, state, surroundings, column);
}

/* Neighbouring threads take one field of one briquette, and then the next field. */
HC_KERNEL(HC_COLUMN_THREADS)
hc_advance_columns(struct hc_column_step step, HC_GLOBAL hc_real *state, HC_GLOBAL hc_real *surroundings,
                   HC_GLOBAL const double *forcing, HC_GLOBAL double *accounts)
{
    const int thread = hc_group() * HC_COLUMN_THREADS + hc_thread(), plane = thread / HC_PLANE;
    const int column = plane / step.species * HC_PLANE + thread % HC_PLANE;
    if (column < hc_column_count(step.shape))
        hc_advance_column_lanes(step, state, surroundings, forcing, accounts, column, plane % step.species);
}
