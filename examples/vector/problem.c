#include "examples/vector/problem.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

struct array new_array(size_t count, size_t bytes_each)
{
    const size_t line = 64, bytes = count * bytes_each;
    void *values = aligned_alloc(line, (bytes / line + 1) * line);
    if (!values) {
        fprintf(stderr, "cannot allocate %zu bytes\n", bytes);
        exit(1);
    }
    return (struct array){values, bytes};
}

static double draw(double low, double high)
{
    static unsigned short state[3] = {1, 2, 3};
    return low + (high - low) * erand48(state);
}

static struct array drawn_array(size_t count, double low, double high, bool whole)
{
    const struct array array = new_array(count, sizeof(double));
    for (size_t i = 0; i < count; i++)
        ((double *)array.values)[i] = whole ? floor(8 * draw(low, high)) : draw(low, high);
    return array;
}

struct problem char_problem(int cells)
{
    struct problem problem = {CHAR_OXIDATION, .shape = {.planes = 1, .rows = 1, .columns = cells}};
    snprintf(problem.name, sizeof problem.name, "char oxidation");
    problem.a = drawn_array(cells, 800, 2500, false);
    problem.b = drawn_array(3 * cells, 0, 0.3, false);
    problem.out = drawn_array(3 * cells, 0, 0.1, false);
    return problem;
}

struct problem convolution_problem(int images, int size, int filter, bool whole)
{
    const int channels = 3, outputs = 16, side = size + filter - 1, border = filter / 2;
    struct problem problem = {CONVOLUTION, .shape = {images * outputs, size, size, filter, channels, outputs}};
    snprintf(problem.name, sizeof problem.name, "convolution, %d x %d", filter, filter);
    problem.flops = 2.0 * images * outputs * channels * size * size * filter * filter;
    problem.a = drawn_array(images * channels * side * side + GROUP, -1, 1, whole);
    for (int at = 0; at < images * channels * side * side; at++) {
        const int i = at / side % side - border, j = at % side - border;
        if (i < 0 || i >= size || j < 0 || j >= size)
            ((double *)problem.a.values)[at] = 0;
    }
    problem.b = drawn_array(outputs * channels * filter * filter, -1, 1, whole);
    problem.out = drawn_array(images * outputs * size * size, -1, 1, whole);
    return problem;
}

struct problem gemm_problem(int matrices, int n, double beta, bool whole)
{
    const int groups = (matrices + GROUP - 1) / GROUP, count = groups * n * n * GROUP;
    struct problem problem = {GEMM, .shape = {groups, n, GROUP, .matrices = matrices, .alpha = 1.5, .beta = beta}};
    snprintf(problem.name, sizeof problem.name, "GEMM, %d x %d", n, n);
    problem.flops = 2.0 * matrices * n * n * n;
    problem.a = drawn_array(count, -1, 1, whole);
    problem.b = drawn_array(count, -1, 1, whole);
    problem.out = drawn_array(count, -1, 1, whole);
    return problem;
}

struct problem sparse_problem(int rows, int columns, int entries, int members, bool whole)
{
    struct problem problem = {SPMV, .shape = {.planes = 1, .rows = rows, .columns = members}};
    problem.flops = 2.0 * members * entries;
    problem.a = new_array(entries, sizeof(double));
    problem.starts = new_array(rows + 1, sizeof(int));
    problem.columns = new_array(entries, sizeof(int));
    problem.b = drawn_array((size_t)columns * GROUP, -1, 1, whole);
    problem.out = drawn_array((size_t)rows * GROUP, -1, 1, whole);
    return problem;
}

struct problem laplacian_problem(int size, int members, bool whole)
{
    const int rows = size * size * size, strides[3] = {size * size, size, 1};
    struct problem problem = sparse_problem(rows, rows, 7 * rows - 6 * size * size, members, whole);
    snprintf(problem.name, sizeof problem.name, "SpMV, Laplacian on %d^3", size);
    int *starts = problem.starts.values, *columns = problem.columns.values, count = 0;
    double *entries = problem.a.values;
    for (int row = 0; row < rows; row++) {
        starts[row] = count;
        for (int side = -3; side <= 3; side++) {
            const int stride = side ? strides[3 - abs(side)] : 1, step = (side > 0) - (side < 0);
            const int neighbour = row / stride % size + step;
            if (neighbour >= 0 && neighbour < size) {
                columns[count] = row + step * stride;
                entries[count++] = side ? 1 : -6;
            }
        }
    }
    starts[rows] = count;
    return problem;
}

int device_groups(const struct problem *problem, int lanes)
{
    const struct shape shape = problem->shape;
    const int vectors = ((problem->study == SPMV ? GROUP : shape.columns) + lanes - 1) / lanes;
    return (shape.planes * shape.rows * vectors + THREADS - 1) / THREADS;
}

struct problem standard_problem(int number, bool small)
{
    static const int orders[] = {3, 5, 10, 15};
    if (number == 0)
        return char_problem(small ? 333 : 32 * 32 * 32);
    if (number <= 3)
        return convolution_problem(small ? 1 : 32, small ? 9 : 64, 2 * number + 1, false);
    if (number <= 7)
        return gemm_problem(small ? 67 : 16384, orders[number - 4], 0.5, false);
    /* The first fits the last-level cache, and the second does not. */
    return laplacian_problem(small ? number - 5 : number == 8 ? 16 : 64, small ? 61 : GROUP, false);
}

void problem_free(struct problem *problem)
{
    free(problem->a.values);
    free(problem->b.values);
    free(problem->starts.values);
    free(problem->columns.values);
    free(problem->out.values);
}
