/* The studies on a GPU: a thread takes one vector, of HC_LANES lanes. */
#include <hetchem/vector/device.h>

#include "examples/vector/char_oxidation.h"
#include "examples/vector/convolution.h"
#include "examples/vector/gemm.h"
#include "examples/vector/spmv.h"

struct place {
    int plane, row, column;
};

HC_DEVICE_INLINE struct place place_of_thread(struct shape shape)
{
    const unsigned thread = hc_group() * hc_group_size() + hc_thread();
    const unsigned vectors = (shape.columns + HC_LANES - 1) / HC_LANES, line = thread / vectors;
    const struct place place = {(int)(line / shape.rows), (int)(line % shape.rows), (int)(thread % vectors) * HC_LANES};
    return place;
}

HC_LIGHT_KERNEL(THREADS)
study_char_oxidation(struct shape shape, HC_GLOBAL const double *__restrict temperature,
                     HC_GLOBAL const double *__restrict fractions, HC_GLOBAL double *__restrict rates)
{
    const int cell = (hc_group() * hc_group_size() + hc_thread()) * HC_LANES;
    if (cell < shape.columns)
        char_oxidation(shape, temperature, fractions, rates, cell);
}

HC_LIGHT_KERNEL(THREADS)
study_convolution(struct shape shape, HC_GLOBAL const double *__restrict in, HC_GLOBAL const double *__restrict weights,
                  HC_GLOBAL double *__restrict out)
{
    const struct place at = place_of_thread(shape);
    if (at.plane < shape.planes)
        convolution(shape, in, weights, out, at.plane, at.row, at.column);
}

HC_LIGHT_KERNEL(THREADS)
study_gemm(struct shape shape, HC_GLOBAL const double *__restrict a, HC_GLOBAL const double *__restrict b,
           HC_GLOBAL double *__restrict c)
{
    const unsigned first = (hc_group() * hc_group_size() + hc_thread()) * HC_LANES, line = first / GROUP;
    const int group = line / shape.rows, matrix = first % GROUP;
    if (group * GROUP + matrix >= shape.matrices)
        return;
    for (int j = 0; j < shape.rows; j++)
        gemm(shape, a, b, c, group, line % shape.rows, j, matrix);
}

HC_LIGHT_KERNEL(THREADS)
study_spmv(struct shape shape, HC_GLOBAL const double *__restrict entries, HC_GLOBAL const double *__restrict x,
           HC_GLOBAL double *__restrict y, HC_GLOBAL const int *__restrict starts,
           HC_GLOBAL const int *__restrict columns)
{
    const unsigned first = (hc_group() * hc_group_size() + hc_thread()) * HC_LANES;
    const int row = first / GROUP, member = first % GROUP;
    if (row < shape.rows && member < shape.columns)
        spmv(shape, starts, columns, entries, x, y, row, member);
}
