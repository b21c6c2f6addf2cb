/* Standard advection problems, each of which ends where it began.
 * Limits are just above the errors of a separate double-precision implementation of the same formulas. */
#include "tests/ppm/deformation.h"
#include "tests/unit.h"

enum { TRACER = HC_FIRST_TRACER };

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

/* Periods of a field along one of the six directions, at Courant number 0.4. */
static struct grid *carry_around(int direction, int n, enum hc_precision precision, field_at *field, int periods)
{
    const int axis = direction / 2;
    struct grid_options options = {.cells = {1, 1, 1}, .tracers = 1, .precision = precision};
    options.cells[axis] = n;
    struct grid *grid = grid_new(options);
    for (int at[3] = {0}; at[axis] <= n; at[axis]++)
        grid_set_flux(grid, axis, at, direction % 2 ? -0.4 : 0.4);
    fill(grid, field);
    for (int step = 0; step < periods * n * 5 / 2; step++)
        grid_step(grid, 1);
    return grid;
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

static void sine_converges(void **state)
{
    (void)state;
    static const double mean_error[] = {1.75e-3, 3.20e-4, 6.49e-5, 1.22e-5};
    for (int direction = 0; direction < 6; direction++)
        for (int level = 0; level < 4; level++)
            for (int precision = HC_DOUBLE; precision <= HC_SINGLE; precision++) {
                struct grid *grid = carry_around(direction, 32 << level, precision, sine, 1);
                EXPECT_CLOSE(relative_error(grid, sine) / 2, mean_error[level], 0.02);
                grid_free(grid);
            }
}

static double top_hat(const struct grid *grid, const int at[3])
{
    return fabs((at[0] + at[1] + at[2] + 0.5) / row_length(grid) - 0.5) < 0.25;
}

static void top_hat_stays_sharp(void **state)
{
    (void)state;
    for (int direction = 0; direction < 6; direction++) {
        struct grid *grid = carry_around(direction, 128, HC_DOUBLE, top_hat, 10);
        int blurred = 0;
        EACH_CELL (at, grid->options.cells)
            blurred += fabs(grid_get(grid, TRACER, at) - 0.5) < 0.49;
        assert_in_range(blurred, 2, 2 * 8);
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
    for (int precision = HC_DOUBLE; precision <= HC_SINGLE; precision++) {
        struct grid *grid = grid_new((struct grid_options){.cells = {N, N, 1}, .tracers = 1, .precision = precision});
        for (int face = 0; face <= N; face++)
            for (int row = 0; row < N; row++) {
                const double speed = 2 * G_PI * (row + 0.5 - N / 2.0);
                grid_set_flux(grid, HC_X, (int[]){face, row, 0}, -speed);
                grid_set_flux(grid, HC_Y, (int[]){row, face, 0}, speed);
            }
        fill(grid, slotted_disc);
        for (int step = 0; step < STEPS; step++)
            grid_step(grid, 1.0 / STEPS);
        EXPECT_CLOSE(relative_error(grid, slotted_disc), 0.213, 0.02);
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

static double deformation_error(int n)
{
    struct grid *grid = grid_new((struct grid_options){
        .cells = {n, n, n}, .tracers = 1, .boundary = {{HC_WALL, HC_WALL}, {HC_WALL, HC_WALL}, {HC_WALL, HC_WALL}}});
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
    EXPECT_CLOSE(deformation_error(32), 0.157, 0.02);
    EXPECT_CLOSE(deformation_error(64), 0.0328, 0.02);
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
    grid_step(grid, 1);
    grid_step(grid, 1);
    for (int z = 6; z < N - 4; z++)
        EXPECT_CLOSE(grid_get(grid, TRACER, (int[]){0, 0, z}), mean_square(edge[z] - 1.4, edge[z + 1] - 1.4), 1e-13);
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
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
