/* The studies on a CPU: a loop over vectors. Compiled for each instruction set and logical length. */
#include "examples/vector/char_oxidation.h"
#include "examples/vector/convolution.h"
#include "examples/vector/gemm.h"
#include "examples/vector/problem.h"
#include "examples/vector/spmv.h"

#define EACH_VECTOR(shape, plane, row, column)                                                                         \
    for (int plane = 0; plane < (shape).planes; plane++)                                                               \
        for (int row = 0; row < (shape).rows; row++)                                                                   \
            for (int column = 0; column < (shape).columns; column += HC_LANES)

/* Char oxidation holds thirty vectors. Past four registers each they spill, and it is slow to run and to compile. */
#define HAS_CHAR_OXIDATION (HC_LANES * 64 <= 4 * HC_REGISTER_BITS)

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
        EACH_VECTOR (shape, plane, i, j)
            convolution(shape, a, b, out, plane, i, j);
    else if (problem->study == GEMM)
        EACH_VECTOR (shape, group, i, matrix)
            gemm(shape, a, b, out, group, i, matrix);
    else if (problem->study == SPMV)
        EACH_VECTOR (shape, plane, row, member)
            spmv(shape, starts, columns, a, b, out, row, member);
}

__attribute__((constructor)) static void announce(void)
{
    static const struct build build = {EXPLICIT, TEXT_OF(HC_BUILD_ISA), run,
                                       HC_LANES, HC_REGISTER_BITS / 64, .lacks[CHAR_OXIDATION] = !HAS_CHAR_OXIDATION};
    enrol(&build);
}
