/* Every build of each case study, against an answer that is found in another way. */
#include <float.h>
#include <string.h>

#include <glib/gstdio.h>

#include "examples/vector/problem.h"
#include "tests/unit.h"

#define EACH_BUILD(build, problem)                                                                                     \
    for (const struct build *build = builds; (build) < builds + build_count; (build)++)                                \
        if (!(build)->lacks[(problem).study])

static void expect_from_every_build(struct problem problem, double *expected, double tolerance)
{
    EACH_BUILD (build, problem) {
        g_autofree double *results = results_of(build, &problem);
        if (difference(&problem, results, expected) > tolerance)
            fail_msg("%s, form %d of %s with %d lanes: %g", problem.name, build->form, build->isa, build->lanes,
                     difference(&problem, results, expected));
    }
    problem_free(&problem);
    g_free(expected);
}

/* Given s, each rate is explicit, and their sum falls as s rises; so bisection finds s. */
static void bisect(double temperature, const double y[3], double r[3])
{
    const double a[] = CHAR_A, theta[] = CHAR_THETA;
    double low = 0, high = 1;
    for (int i = 0; i < 80; i++) {
        const double s = (low + high) / 2, blowing = fmin(80, s / 0.3), h = 3 * blowing / expm1(blowing);
        for (int l = 0; l < 3; l++) {
            const double k = a[l] * exp(-theta[l] / temperature);
            r[l] = 0.2 * y[l] * k * h / (k + h + 5 * s);
        }
        *(r[0] + r[1] + r[2] > s ? &low : &high) = s;
    }
}

static void char_oxidation_agrees_with_bisection(void **state)
{
    (void)state;
    double r[3];
    bisect(2000, (double[]){0.2, 0.1, 0.1}, r);
    EXPECT_CLOSE(r[0], 0.07288964, 1e-7);
    EXPECT_CLOSE(r[1], 0.00064396, 1e-5);
    EXPECT_CLOSE(r[2], 0.00206549, 1e-5);
    for (int cells = 1; cells < 1000; cells = 3 * cells + 2) {
        const struct problem problem = char_problem(cells);
        const double *temperature = problem.a.values, *y = problem.b.values;
        double *expected = g_new(double, 3 * cells);
        for (int c = 0; c < cells; c++) {
            bisect(temperature[c], (double[]){y[c], y[cells + c], y[2 * cells + c]}, r);
            for (int l = 0; l < 3; l++)
                expected[l * cells + c] = r[l];
        }
        expect_from_every_build(problem, expected, 2e-12);
    }
}

static void one_pixel_returns_the_mirrored_filter(void **state)
{
    (void)state;
    enum { SIZE = 67, ROW = 1, COLUMN = 64, CHANNEL = 2 };
    for (int filter = 3; filter <= 7; filter += 2) {
        const struct problem problem = convolution_problem(1, SIZE, filter, false);
        const int side = SIZE + filter - 1, half = filter / 2;
        const double *weights = problem.b.values;
        double *in = memset(problem.a.values, 0, problem.a.bytes), *expected = g_malloc0(problem.out.bytes);
        in[(CHANNEL * side + ROW + half) * side + COLUMN + half] = 1;
        for (int o = 0; o < problem.shape.outputs; o++)
            for (int i = MAX(0, ROW - half); i <= ROW + half; i++)
                for (int j = COLUMN - half; j <= MIN(SIZE - 1, COLUMN + half); j++)
                    expected[(o * SIZE + i) * SIZE + j] =
                        weights[((o * 3 + CHANNEL) * filter + ROW + half - i) * filter + COLUMN + half - j];
        expect_from_every_build(problem, expected, 0);
    }
}

static void whole_numbers_are_exact_in_every_build(void **state)
{
    (void)state;
    const struct problem problems[] = {convolution_problem(2, 13, 5, true), gemm_problem(131, 15, -2, true),
                                       laplacian_problem(5, 37, true)};
    for (size_t p = 0; p < G_N_ELEMENTS(problems); p++)
        expect_from_every_build(problems[p], results_of(find_build(SCALAR, NULL), &problems[p]), 0);
}

/* With entries below 1, n eps |A| |B| is at most n^2 eps. Matrices past the last are left alone. */
static void products_are_within_rounding_and_ignore_nan_if_beta_is_zero(void **state)
{
    (void)state;
    enum { MATRICES = 70 };
    for (int n = 1; n <= 15; n += n < 5 ? 2 : 5) {
        const struct problem problem = gemm_problem(MATRICES, n, 0, false);
        const double(*a)[n][n][GROUP] = problem.a.values, (*b)[n][n][GROUP] = problem.b.values;
        double(*c)[n][n][GROUP] = problem.out.values, (*expected)[n][n][GROUP] = g_memdup2(c, problem.out.bytes);
        for (int at = 0; at < MATRICES * n * n; at++) {
            const int group = at / (n * n) / GROUP, m = at / (n * n) % GROUP, i = at / n % n, j = at % n;
            long double sum = 0;
            for (int k = 0; k < n; k++)
                sum += (long double)a[group][i][k][m] * b[group][k][j][m];
            expected[group][i][j][m] = (double)(problem.shape.alpha * sum);
            c[group][i][j][m] = NAN;
        }
        expect_from_every_build(problem, (double *)expected, 2 * n * n * DBL_EPSILON);
    }
}

static void the_laplacian_of_a_constant_counts_the_missing_neighbours(void **state)
{
    (void)state;
    enum { SIZE = 5, ROWS = SIZE * SIZE * SIZE };
    const struct problem problem = laplacian_problem(SIZE, GROUP, true);
    double *expected = g_new(double, ROWS *GROUP);
    for (int at = 0; at < ROWS * GROUP; at++) {
        int missing = 0;
        for (int axis = 0, rest = at / GROUP; axis < 3; axis++, rest /= SIZE)
            missing += rest % SIZE == 0 || rest % SIZE == SIZE - 1;
        ((double *)problem.b.values)[at] = at % GROUP;
        expected[at] = -missing * (at % GROUP);
    }
    expect_from_every_build(problem, expected, 0);
}

static void a_matrix_market_file_gives_its_products(void **state)
{
    (void)state;
    static const double dense[3][3] = {{0, -2.5, 1}, {2.5, 0, 0}, {-1, 0, 0}};
    g_autofree char *path = NULL;
    g_close(g_file_open_tmp(NULL, &path, NULL), NULL);
    g_file_set_contents(
        path, "%%MatrixMarket matrix coordinate real skew-symmetric\r\n% a\r\n3 3 2\r\n3 1 -1\r\n2 1 2.5", -1, NULL);
    const struct problem problem = matrix_problem(path);
    g_remove(path);
    double *expected = g_new0(double, 3 * GROUP);
    for (int at = 0; at < 3 * GROUP; at++)
        for (int j = 0; j < 3; j++)
            expected[at] += dense[at / GROUP][j] * ((double *)problem.b.values)[j * GROUP + at % GROUP];
    expect_from_every_build(problem, expected, 2 * DBL_EPSILON);
}

static void every_length_with_fma_gives_the_same_bits(void **state)
{
    (void)state;
    for (int number = 0; number < PROBLEM_COUNT; number++) {
        struct problem problem = standard_problem(number, true);
        g_autofree double *first = NULL;
        EACH_BUILD (build, problem) {
            if (build->form != EXPLICIT || g_str_equal(build->isa, "sse2"))
                continue;
            first = first ? first : results_of(build, &problem);
            g_autofree double *results = results_of(build, &problem);
            assert_memory_equal(results, first, problem.out.bytes);
        }
        problem_free(&problem);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(char_oxidation_agrees_with_bisection),
        cmocka_unit_test(one_pixel_returns_the_mirrored_filter),
        cmocka_unit_test(whole_numbers_are_exact_in_every_build),
        cmocka_unit_test(products_are_within_rounding_and_ignore_nan_if_beta_is_zero),
        cmocka_unit_test(the_laplacian_of_a_constant_counts_the_missing_neighbours),
        cmocka_unit_test(a_matrix_market_file_gives_its_products),
        cmocka_unit_test(every_length_with_fma_gives_the_same_bits),
    };
    return build_count < 3 || cmocka_run_group_tests(tests, NULL, NULL);
}
