/* Ensemble SpMV: a lane is a member of an ensemble, so one stream of indexes serves the whole vector. */
#ifndef EXAMPLES_VECTOR_SPMV_H
#define EXAMPLES_VECTOR_SPMV_H

#include "examples/vector/partial.h"
#include "examples/vector/study.h"

/* y[row][GROUP] = A x[column][GROUP], with A in compressed rows. */
HC_INLINE void spmv(struct shape shape, HC_GLOBAL const int *starts, HC_GLOBAL const int *columns,
                    HC_GLOBAL const double *entries, HC_GLOBAL const double *x, HC_GLOBAL double *y, int row,
                    int member)
{
    hc_accumulator sum = HC_ZEROS;
    for (int k = starts[row]; k < starts[row + 1]; k++)
        hc_accumulate(&sum, hc_splat(entries[k]), hc_load(x + columns[k] * GROUP + member));
    store_up_to(y + row * GROUP + member, hc_accumulated(&sum), shape.columns - member);
}

#endif
