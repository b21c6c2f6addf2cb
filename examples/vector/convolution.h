/* 2-D convolution: a lane is a pixel of a row, so one weight serves the whole vector, and a long vector unrolls the
 * loop over pixels into independent sums. */
#ifndef EXAMPLES_VECTOR_CONVOLUTION_H
#define EXAMPLES_VECTOR_CONVOLUTION_H

#include "examples/vector/partial.h"
#include "examples/vector/study.h"

/* out[image][output][i][j] is the sum of in[image][c][i + p][j + q] weights[output][c][p][q]. The input has a border of
 * zeros, filter/2 wide, and GROUP spare values at its end. A plane is one output of one image. */
HC_INLINE void convolution(struct shape shape, HC_GLOBAL const double *in, HC_GLOBAL const double *weights,
                           HC_GLOBAL double *out, int plane, int i, int j)
{
    const int filter = shape.filter, height = shape.rows + filter - 1, width = shape.columns + filter - 1;
    in += (plane / shape.outputs * shape.channels * height + i) * width + j;
    weights += plane % shape.outputs * shape.channels * filter * filter;
    out += (plane * shape.rows + i) * shape.columns + j;
    hc_accumulator sum = HC_ZEROS;
    for (int c = 0; c < shape.channels; c++)
        for (int p = 0; p < filter; p++)
            for (int q = 0; q < filter; q++)
                hc_accumulate(&sum, hc_load(in + (c * height + p) * width + q), hc_splat(*weights++));
    store_up_to(out, hc_accumulated(&sum), shape.columns - j);
}

#endif
