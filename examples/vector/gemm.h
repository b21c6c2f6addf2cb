/* Batched GEMM: a lane is a small matrix, so the code is the scalar triple loop. */
#ifndef EXAMPLES_VECTOR_GEMM_H
#define EXAMPLES_VECTOR_GEMM_H

#include "examples/vector/partial.h"
#include "examples/vector/study.h"

/* Entry (i, j) of C = alpha A B + beta C, for matrices stored as [group][row][column][GROUP]. As in BLAS, beta = 0
 * ignores C. */
HC_INLINE void gemm(struct shape shape, HC_GLOBAL const double *a, HC_GLOBAL const double *b, HC_GLOBAL double *c,
                    int group, int i, int j, int matrix)
{
    const int n = shape.rows, first = group * n * n * GROUP + matrix;
    a += first + i * n * GROUP;
    b += first;
    c += first + i * n * GROUP;
    hc_accumulator sum = HC_ZEROS, result = HC_ZEROS;
    for (int k = 0; k < n; k++)
        hc_accumulate(&sum, hc_load(a + k * GROUP), hc_load(b + (k * n + j) * GROUP));
    hc_accumulate(&result, hc_splat(shape.alpha), hc_accumulated(&sum));
    if (shape.beta != 0)
        hc_accumulate(&result, hc_splat(shape.beta), hc_load(c + j * GROUP));
    store_up_to(c + j * GROUP, hc_accumulated(&result), shape.matrices - group * GROUP - matrix);
}

#endif
