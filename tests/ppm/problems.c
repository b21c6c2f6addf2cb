/* Standard advection problems, each of which ends where it began.
 * The expected errors are those of a separate double-precision implementation of the same formulas. */
#include "tests/ppm/deformation.h"
#include "tests/unit.h"

enum { TRACER = HC_FIRST_TRACER };
enum scheme { PPM, PPB }; /* and so the count of PPB tracers */

typedef double field_at(const struct grid *grid, const int at[3]);

static void fill(struct grid *grid, field_at *field)
{
    EACH_CELL (at, grid->options.cells)
        grid_set(grid, TRACER, at, field(grid, at));
}

/* Checks mass and bounds, and returns the sum of |error| over the sum of the field. */
static double relative_error(const struct grid *grid, field_at *field)
{
    long double error = 0, sum = 0;
    EACH_CELL (at, grid->options.cells) {
        const double q = grid_get(grid, TRACER, at), expected = field(grid, at);
        assert_true(q >= 0 && q <= 1);
        error += fabs(q - expected);
        sum += expected;
    }
    EXPECT_CLOSE(grid_mass(grid, TRACER), (double)sum, grid->options.precision == HC_SINGLE ? 2e-6 : 1e-14);
    return (double)(error / sum);
}

/* A periodic row with Courant number 0.4 in one of the six directions. */
static struct grid *new_row(enum scheme scheme, int direction, int n, enum hc_precision precision, field_at *field)
{
    const int axis = direction / 2;
    struct grid_options options = {.cells = {1, 1, 1}, .tracers = 1, .ppb_count = scheme, .precision = precision};
    options.cells[axis] = n;
    struct grid *grid = grid_new(options);
    for (int at[3] = {0}; at[axis] <= n; at[axis]++)
        grid_set_flux(grid, axis, at, direction % 2 ? -0.4 : 0.4);
    fill(grid, field);
    return grid;
}

static void take_steps(struct grid *grid, int steps, double scale)
{
    for (int step = 0; step < steps; step++)
        grid_step(grid, scale);
}

static int row_length(const struct grid *grid)
{
    return grid->options.cells[0] * grid->options.cells[1] * grid->options.cells[2];
}

/* Cell means of 1/2 + sin(2 pi x) / 4. */
static double sine(const struct grid *grid, const int at[3])
{
    const double half = G_PI / row_length(grid);
    return 0.5 + 0.25 * sin(half * (2 * (at[0] + at[1] + at[2]) + 1)) * sin(half) / half;
}

/* 12 <f x> and 180 <f (x^2 - 1/12)>, from the spherical Bessel functions' series. */
static void set_sine_moments(struct grid *grid, int axis)
{
    const double h = G_PI / row_length(grid), h2 = h * h;
    const double j1 = h / 3 * (1 - h2 / 10 * (1 - h2 / 28 * (1 - h2 / 54))),
                 j2 = h2 / 15 * (1 - h2 / 14 * (1 - h2 / 36));
    EACH_CELL (at, grid->options.cells) {
        grid_set(grid, TRACER + HC_LINEAR + axis, at, 0.25 * 6 * j1 * cos(h * (2 * at[axis] + 1)));
        grid_set(grid, TRACER + HC_SQUARE + axis, at, -0.25 * 30 * j2 * sin(h * (2 * at[axis] + 1)));
    }
}

static double sine_error(enum scheme scheme, int direction, int n, enum hc_precision precision)
{
    struct grid *grid = new_row(scheme, direction, n, precision, sine);
    if (scheme == PPB)
        set_sine_moments(grid, direction / 2);
    take_steps(grid, n * 5 / 2, 1);
    const double mean_error = relative_error(grid, sine) / 2;
    grid_free(grid);
    return mean_error;
}

static void sine_converges(void **state)
{
    (void)state;
    static const double ppm[] = {1.75e-3, 3.20e-4, 6.49e-5, 1.22e-5}, ppb[] = {8.32e-8, 4.93e-9, 3.00e-10, 1.85e-11};
    for (int direction = 0; direction < 6; direction++)
        for (int level = 0; level < 4; level++) {
            EXPECT_CLOSE(sine_error(PPM, direction, 32 << level, HC_DOUBLE), ppm[level], 0.02);
            EXPECT_CLOSE(sine_error(PPM, direction, 32 << level, HC_SINGLE), ppm[level], 0.02);
            EXPECT_CLOSE(sine_error(PPB, direction, 32 << level, HC_DOUBLE), ppb[level], 0.02);
            EXPECT_AT_MOST(sine_error(PPB, direction, 32 << level, HC_SINGLE), 1e-6);
        }
}

static double top_hat(const struct grid *grid, const int at[3])
{
    return fabs((at[0] + at[1] + at[2] + 0.5) / row_length(grid) - 0.5) < 0.25;
}

static void top_hat_stays_sharp(void **state)
{
    (void)state;
    for (int run = 0; run < 12; run++) {
        const enum scheme scheme = run / 6;
        struct grid *grid = new_row(scheme, run % 6, 128, HC_DOUBLE, top_hat);
        take_steps(grid, 10 * 320, 1);
        int blurred = 0;
        EACH_CELL (at, grid->options.cells)
            blurred += fabs(grid_get(grid, TRACER, at) - 0.5) < 0.49;
        assert_in_range(blurred, 2, scheme == PPM ? 2 * 8 : 2 * 4);
        EXPECT_AT_MOST(relative_error(grid, top_hat), 0.06);
        grid_free(grid);
    }
}

static double slotted_disc(const struct grid *grid, const int at[3])
{
    int inside = 0;
    EACH_CELL (sample, ((int[]){8, 8, 1})) {
        const double x = (at[0] + (sample[0] + 0.5) / 8) / grid->options.cells[0];
        const double y = (at[1] + (sample[1] + 0.5) / 8) / grid->options.cells[1];
        inside += hypot(x - 0.5, y - 0.75) < 0.15 && !(fabs(x - 0.5) < 0.025 && y < 0.85);
    }
    return inside / 64.0;
}

/* Zalesak (1979). */
static void slotted_disc_turns_once(void **state)
{
    (void)state;
    enum { N = 100, STEPS = 640 };
    for (int run = 0; run < 3; run++) {
        const enum scheme scheme = run / 2;
        struct grid *grid = grid_new(
            (struct grid_options){.cells = {N, N, 1}, .tracers = 1, .ppb_count = scheme, .precision = run % 2});
        for (int face = 0; face <= N; face++)
            for (int row = 0; row < N; row++) {
                const double speed = 2 * G_PI * (row + 0.5 - N / 2.0);
                grid_set_flux(grid, HC_X, (int[]){face, row, 0}, -speed);
                grid_set_flux(grid, HC_Y, (int[]){row, face, 0}, speed);
            }
        fill(grid, slotted_disc);
        take_steps(grid, STEPS, 1.0 / STEPS);
        EXPECT_CLOSE(relative_error(grid, slotted_disc), scheme == PPM ? 0.213 : 0.079, 0.02);
        grid_free(grid);
    }
}

static double cosine_bell(const struct grid *grid, const int at[3])
{
    double squared = 0;
    for (int axis = 0; axis < 3; axis++)
        squared += pow((at[axis] + 0.5) / grid->options.cells[axis] - 0.35, 2);
    return squared < 0.25 * 0.25 ? pow(cos(2 * G_PI * sqrt(squared)), 2) : 0;
}

static double deformation_error(enum scheme scheme, int n)
{
    struct grid *grid =
        grid_new((struct grid_options){.cells = {n, n, n},
                                       .tracers = 1,
                                       .ppb_count = scheme,
                                       .boundary = {{HC_WALL, HC_WALL}, {HC_WALL, HC_WALL}, {HC_WALL, HC_WALL}}});
    set_deforming_wind(grid);
    fill(grid, cosine_bell);
    for (int step = 0; step < 4 * n; step++)
        deform(grid, step, 4 * n);
    EACH_CELL (at, grid->options.cells)
        EXPECT_CLOSE(grid_get(grid, HC_AIR, at), 1, 1e-14);
    const double error = relative_error(grid, cosine_bell);
    grid_free(grid);
    return error;
}

static void deformation_reverses(void **state)
{
    (void)state;
    EXPECT_CLOSE(deformation_error(PPM, 32), 0.157, 0.02);
    EXPECT_CLOSE(deformation_error(PPB, 32), 0.056, 0.02);
    EXPECT_CLOSE(deformation_error(PPM, 64), 0.0328, 0.02);
}

/* The mean of m^2 between two heights, measured in air mass. */
static double mean_square(double from, double to)
{
    return (pow(to, 3) - pow(from, 3)) / (3 * (to - from));
}

/* A parabola in air mass is carried exactly through unequal layers, away from the ends. */
static void uneven_layers_carry_a_parabola_exactly(void **state)
{
    (void)state;
    enum { N = 21 };
    struct grid *grid = grid_new((struct grid_options){
        .cells = {1, 1, N}, .tracers = 1, .boundary[HC_Z] = {HC_OPEN, HC_OPEN}, .uneven[HC_Z] = true});
    double edge[N + 1] = {5};
    for (int z = 0; z < N; z++) {
        edge[z + 1] = edge[z] + pow(1.15, z) * (1 + z % 3 / 4.0);
        grid_set(grid, HC_AIR, (int[]){0, 0, z}, edge[z + 1] - edge[z]);
        grid_set(grid, TRACER, (int[]){0, 0, z}, mean_square(edge[z], edge[z + 1]));
    }
    for (int z = 0; z <= N; z++)
        grid_set_flux(grid, HC_Z, (int[]){0, 0, z}, 0.7);
    take_steps(grid, 2, 1);
    for (int z = 6; z < N - 4; z++)
        EXPECT_CLOSE(grid_get(grid, TRACER, (int[]){0, 0, z}), mean_square(edge[z] - 1.4, edge[z + 1] - 1.4), 1e-13);
    grid_free(grid);
}

/* The stored moments of a general quadratic in the cell centred at (x, y, z). */
static void quadratic_moments(double x, double y, double z, double moments[HC_MOMENTS])
{
    const double xx = 1e-4, yy = -2e-4, zz = 3e-4, yz = 4e-4, xz = -5e-4, xy = 6e-4;
    const double all[HC_MOMENTS] = {0.4 + xx * x * x + yy * y * y + zz * z * z + yz * y * z + xz * x * z + xy * x * y,
                                    2 * xx * x + xz * z + xy * y,
                                    2 * yy * y + yz * z + xy * x,
                                    2 * zz * z + yz * y + xz * x,
                                    xx,
                                    yy,
                                    zz,
                                    yz,
                                    xz,
                                    xy};
    memcpy(moments, all, sizeof all);
}

static void ppb_translates_a_quadratic_exactly(void **state)
{
    (void)state;
    const double wind[3] = {0.3, -0.45, 0.8};
    double moments[HC_MOMENTS];
    struct grid *grid = grid_new((struct grid_options){.cells = {7, 7, 7}, .tracers = 1, .ppb_count = 1});
    EACH_CELL (at, grid->options.cells) {
        quadratic_moments(at[0], at[1], at[2], moments);
        for (int k = 0; k < HC_MOMENTS; k++)
            grid_set(grid, TRACER + k, at, moments[k]);
        for (int axis = 0; axis < 3; axis++)
            grid_set_flux(grid, axis, at, wind[axis]);
    }
    take_steps(grid, 2, 1);
    quadratic_moments(3 - 2 * wind[0], 3 - 2 * wind[1], 3 - 2 * wind[2], moments);
    for (int k = 0; k < HC_MOMENTS; k++)
        EXPECT_CLOSE(grid_get(grid, TRACER + k, (int[]){3, 3, 3}), moments[k], 1e-11);
    grid_free(grid);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sine_converges),
        cmocka_unit_test(top_hat_stays_sharp),
        cmocka_unit_test(slotted_disc_turns_once),
        cmocka_unit_test(deformation_reverses),
        cmocka_unit_test(uneven_layers_carry_a_parabola_exactly),
        cmocka_unit_test(ppb_translates_a_quadratic_exactly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
