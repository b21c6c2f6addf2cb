/* The studies on a CPU: a loop over vectors. Compiled for each instruction set and logical length. */
#include "examples/vector/char_oxidation.h"
#include "examples/vector/convolution.h"
#include "examples/vector/gemm.h"
#include "examples/vector/problem.h"
#include "examples/vector/spmv.h"

#define EACH_VECTOR(shape, row, column)                                                                                \
    for (int row = 0; row < (shape).rows; row++)                                                                       \
        for (int column = 0; column < (shape).columns; column += HC_LANES)

/* Char oxidation holds thirty vectors. Past four registers each they spill, and it is slow to run and to compile. */
#define HAS_CHAR_OXIDATION (HC_LANES * 64 <= 4 * HC_REGISTER_BITS)

static __attribute__((noinline)) void convolve_all(struct shape shape, const double *in, const double *weights,
                                                   double *out)
{
    for (int plane = 0; plane < shape.planes; plane++)
        EACH_VECTOR (shape, i, j)
            convolution(shape, in, weights, out, plane, i, j);
}

/* A group's vectors are innermost, so that memory is read in order whatever the logical length. */
static __attribute__((noinline)) void multiply_all(struct shape shape, const double *a, const double *b, double *c)
{
    for (int group = 0; group < shape.planes; group++) {
        const int left = shape.matrices - group * GROUP, count = left < GROUP ? left : GROUP;
        for (int i = 0; i < shape.rows; i++)
            for (int j = 0; j < shape.rows; j++)
                for (int matrix = 0; matrix < count; matrix += HC_LANES)
                    gemm(shape, a, b, c, group, i, j, matrix);
    }
}

static void run(const struct problem *problem)
{
    const struct shape shape = problem->shape;
    const double *a = problem->a.values, *b = problem->b.values;
    const int *starts = problem->starts.values, *columns = problem->columns.values;
    double *out = problem->out.values;
    if (problem->study == CHAR_OXIDATION && HAS_CHAR_OXIDATION)
        for (int cell = 0; cell < shape.columns; cell += HC_LANES)
            char_oxidation(shape, a, b, out, cell);
    else if (problem->study == CONVOLUTION)
        convolve_all(shape, a, b, out);
    else if (problem->study == GEMM)
        multiply_all(shape, a, b, out);
    else if (problem->study == SPMV)
        EACH_VECTOR (shape, row, member)
            spmv(shape, starts, columns, a, b, out, row, member);
}

__attribute__((constructor)) static void announce(void)
{
    static const struct build build = {EXPLICIT, TEXT_OF(HC_BUILD_ISA), run,
                                       HC_LANES, HC_REGISTER_BITS / 64, .lacks[CHAR_OXIDATION] = !HAS_CHAR_OXIDATION};
    enrol(&build);
}
