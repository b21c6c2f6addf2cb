/* What holds for any grid, tiling, wind and boundaries. */
#include "tests/ppm/grid.h"
#include "tests/unit.h"

enum { SEEDS = 60, LONGEST = 16, GHOSTS = 3 };

static double epsilon(const struct grid *grid)
{
    return grid->options.precision == HC_SINGLE ? 0x1p-23 : 0x1p-52;
}

static struct grid *after_a_pair(struct grid *grid)
{
    assert_int_equal(hc_transport_pairs(grid_steps_needed(grid, 2)), 1);
    grid_step(grid, 1);
    grid_step(grid, 1);
    return grid;
}

/* Equations 1.6 to 1.12 of Colella and Woodward (1984), with their branches. Arrays may be indexed from -3. */
static double textbook_slope(const double *q, const double *h)
{
    const double below = q[0] - q[-1], above = q[1] - q[0];
    const double slope = h[0] / (h[-1] + h[0] + h[1]) *
                         (above * (2 * h[-1] + h[0]) / (h[0] + h[1]) + below * (h[0] + 2 * h[1]) / (h[-1] + h[0]));
    return below * above > 0 ? copysign(fmin(fabs(slope), 2 * fmin(fabs(below), fabs(above))), slope) : 0;
}

static double textbook_edge(const double *q, const double *h)
{
    const double a = (h[-1] + h[0]) / (2 * h[0] + h[1]), b = (h[1] + h[2]) / (h[0] + 2 * h[1]), pair = h[0] + h[1];
    const double curvature = 2 * h[0] * h[1] * (a - b) * (q[1] - q[0]) / pair -
                             h[0] * a * textbook_slope(q + 1, h + 1) + h[1] * b * textbook_slope(q, h);
    return q[0] + (q[1] - q[0]) * h[0] / pair + curvature / (h[-1] + pair + h[2]);
}

static double textbook_slab(const double *q, const double *h, double courant)
{
    double left = textbook_edge(q - 1, h - 1), right = textbook_edge(q, h);
    const double rise = right - left, bulge = q[0] - (left + right) / 2, c = fabs(courant);
    if ((right - q[0]) * (q[0] - left) <= 0)
        left = right = q[0];
    else if (rise * bulge > rise * rise / 6)
        left = 3 * q[0] - 2 * right;
    else if (rise * bulge < -rise * rise / 6)
        right = 3 * q[0] - 2 * left;
    const double six = 6 * (q[0] - (left + right) / 2) * (1 - 2 * c / 3);
    return courant > 0 ? right - c / 2 * (right - left - six) : left + c / 2 * (right - left + six);
}

/* One field of the line of cells that starts at first. Walls mirror it. */
static void textbook_sweep_line(struct grid *grid, int axis, const int first[3], int field)
{
    const int n = grid->options.cells[axis], *boundary = grid->options.boundary[axis];
    double lines[3][LONGEST + 2 * GHOSTS] = {0}, flux[LONGEST] = {0}, carried[LONGEST] = {0};
    double *q = lines[0] + GHOSTS, *m = lines[1] + GHOSTS, *h = lines[2] + GHOSTS;
    g_assert(n > 0 && n < LONGEST);
    int at[3] = {first[0], first[1], first[2]};
    for (at[axis] = 0; at[axis] <= n; at[axis]++)
        flux[at[axis]] = grid_flux(grid, axis, at);
    for (int i = -GHOSTS; i < n + GHOSTS; i++) {
        const int kind = boundary[i >= 0], mirrored = i < 0 ? -1 - i : i >= n ? 2 * n - 1 - i : i;
        at[axis] = kind == HC_NEIGHBOUR ? (i + GHOSTS * n) % n : CLAMP(kind == HC_WALL ? mirrored : i, 0, n - 1);
        const bool enters = kind == HC_OPEN && ((i < 0 && flux[0] > 0) || (i >= n && flux[n] < 0));
        m[i] = grid_get(grid, HC_AIR, at);
        h[i] = grid->options.uneven[axis] ? m[i] : 1;
        q[i] = field == HC_AIR ? 1 : enters ? grid->options.inflow[field - HC_FIRST_TRACER] : grid_get(grid, field, at);
    }
    for (int face = 0; face <= n; face++) {
        const int from = flux[face] > 0 ? face - 1 : face;
        carried[face] = flux[face] * textbook_slab(q + from, h + from, flux[face] / m[from]);
    }
    for (int i = 0; i < n; i++) {
        const double air = m[i] + flux[i] - flux[i + 1];
        at[axis] = i;
        grid_set(grid, field, at, field == HC_AIR ? air : (m[i] * q[i] + carried[i] - carried[i + 1]) / air);
    }
}

static void sweeps_follow_the_published_formulas(void **state)
{
    (void)state;
    for (guint32 seed = 0; seed < 2 * SEEDS; seed += 2) {
        struct grid_options options = random_options(seed);
        options.ppb_count = 0;
        struct grid *grid = after_a_pair(random_grid(options, seed)), *expected = random_grid(options, seed);
        for (int pass = 0; pass < HC_PASSES; pass++) {
            const int axis = "012210"[pass] - '0';
            EACH_CELL (at, options.cells)
                for (int field = options.tracers; field >= 0 && at[axis] == 0; field--)
                    textbook_sweep_line(expected, axis, at, field);
        }
        EACH_CELL (at, options.cells)
            for (int field = 0; field < grid->fields; field++)
                EXPECT_AT_MOST(fabs(grid_get(grid, field, at) - grid_get(expected, field, at)), 1e-14);
        assert_true(grid_padding_is_zero(grid));
        grid_free(grid);
        grid_free(expected);
    }
}

static void tiling_and_instruction_set_never_show(void **state)
{
    (void)state;
    static const enum hc_isa fused[] = {HC_ISA_SCALAR, HC_ISA_AVX2, HC_ISA_AVX512};
    for (guint32 seed = 0; seed < SEEDS; seed++) {
        struct grid_options tiled = random_options(seed), whole = tiled;
        memset(whole.tiles, 0, sizeof whole.tiles);
        whole.kernels = hc_transport_kernels(HC_ISA_SCALAR, whole.precision);
        struct grid *expected = after_a_pair(random_grid(whole, seed));
        for (size_t i = 0; i < G_N_ELEMENTS(fused) && hc_isa_available(fused[i]); i++) {
            tiled.kernels = hc_transport_kernels(fused[i], tiled.precision);
            struct grid *grid = after_a_pair(random_grid(tiled, seed));
            assert_true(grids_equal(grid, expected));
            assert_true(grid_steps_needed(grid, 3) == grid_steps_needed(expected, 3));
            grid_free(grid);
        }

        tiled.kernels = hc_transport_kernels(HC_ISA_BASELINE, tiled.precision);
        struct grid *unfused = after_a_pair(random_grid(tiled, seed));
        EACH_CELL (at, tiled.cells)
            for (int field = 0; field <= tiled.tracers; field++)
                EXPECT_AT_MOST(fabs(grid_get(unfused, field, at) - grid_get(expected, field, at)),
                               8 * epsilon(unfused));
        grid_free(unfused);
        grid_free(expected);
    }
}

static void mass_changes_by_what_crosses_open_faces(void **state)
{
    (void)state;
    for (guint32 seed = 0; seed < SEEDS; seed++) {
        const struct grid_options options = random_options(seed);
        struct grid *before = random_grid(options, seed), *after = after_a_pair(random_grid(options, seed));
        for (int field = 0; field <= options.tracers; field++) {
            double entered = 0;
            EACH_CELL (at, options.cells)
                for (int face = 0; face < 6; face++)
                    entered += grid_crossed(after, face / 2, face % 2, field, at);
            EXPECT_AT_MOST(fabs(grid_mass(after, field) - grid_mass(before, field) - entered),
                           2 * epsilon(after) * grid_mass(before, HC_AIR));
        }
        grid_free(before);
        grid_free(after);
    }
}

/* Air and tracer cross each face together, so no wind disturbs a uniform mixing ratio. */
static void uniform_tracer_stays_exactly_uniform(void **state)
{
    (void)state;
    const double ratio = 4e-6f;
    for (guint32 seed = 0; seed < SEEDS; seed++) {
        struct grid_options options = random_options(seed);
        options.tracers = 1;
        options.ppb_count = MIN(options.ppb_count, 1);
        options.inflow[0] = ratio;
        struct grid *grid = random_grid(options, seed);
        EACH_CELL (at, options.cells)
            for (int field = HC_FIRST_TRACER; field < grid->fields; field++)
                grid_set(grid, field, at, field == HC_FIRST_TRACER ? ratio : 0);
        after_a_pair(grid);
        EACH_CELL (at, options.cells)
            assert_true(grid_get(grid, HC_FIRST_TRACER, at) == ratio);
        grid_free(grid);
    }
}

/* Scaling by a power of two is exact, unless the limiter multiplies differences and underflows. */
static void trace_gas_in_heavy_cells_moves_like_any_other(void **state)
{
    (void)state;
    for (guint32 seed = 1; seed < 20; seed += 2) {
        struct grid_options options = random_options(seed);
        options.tracers = 1;
        options.ppb_count = 0;
        struct grid *plain = after_a_pair(random_grid(options, seed));
        options.inflow[0] *= 0x1p-72;
        struct grid *faint = random_grid(options, seed);
        EACH_CELL (at, options.cells) {
            grid_set(faint, HC_AIR, at, 0x1p70 * grid_get(faint, HC_AIR, at));
            grid_set(faint, HC_FIRST_TRACER, at, 0x1p-72 * grid_get(faint, HC_FIRST_TRACER, at));
        }
        grid_step(faint, 0x1p70);
        grid_step(faint, 0x1p70);
        EACH_CELL (at, options.cells)
            EXPECT_AT_MOST(fabs(0x1p72 * grid_get(faint, HC_FIRST_TRACER, at) - grid_get(plain, HC_FIRST_TRACER, at)),
                           0x1p-26);
        grid_free(plain);
        grid_free(faint);
    }
}

static struct grid *row_in_uniform_wind(enum hc_precision precision, double flux)
{
    struct grid *grid = grid_new((struct grid_options){
        .cells = {9, 1, 1}, .tracers = 1, .boundary = {{HC_OPEN, HC_OPEN}}, .precision = precision});
    for (int face = 0; face <= 9; face++)
        grid_set_flux(grid, HC_X, (int[]){face, 0, 0}, flux);
    return grid;
}

static void steps_follow_the_courant_number(void **state)
{
    (void)state;
    struct grid *grid = row_in_uniform_wind(HC_DOUBLE, -2);
    EXPECT_CLOSE(grid_steps_needed(grid, 5), 10 / HC_COURANT_LIMIT, 1e-15);
    assert_int_equal(hc_transport_pairs(grid_steps_needed(grid, 5)), 6);
    assert_int_equal(hc_transport_pairs(grid_steps_needed(grid, 0)), 1);
    assert_int_equal(hc_transport_pairs(grid_steps_needed(grid, 1e12)), 0);
    grid_set_flux(grid, HC_X, (int[]){4, 0, 0}, -3); /* empties cell 4 */
    assert_int_equal(hc_transport_pairs(grid_steps_needed(grid, 1)), 0);
    grid_set_flux(grid, HC_X, (int[]){4, 0, 0}, NAN);
    assert_int_equal(hc_transport_pairs(grid_steps_needed(grid, 1)), 0);
    grid_free(grid);
}

/* Adds a strong eddy, which has no divergence, around each inner edge along the third axis. */
static void add_eddies(struct grid *grid, int a, int b, GRand *random)
{
    EACH_CELL (at, grid->options.cells) {
        if (at[a] == 0 || at[b] == 0)
            continue;
        const double strength = g_rand_double_range(random, -9, 9);
        for (int corner = 0; corner < 4; corner++) {
            const int axis = corner < 2 ? a : b;
            int face[3] = {at[0], at[1], at[2]};
            face[a + b - axis] -= corner % 2;
            grid_set_flux(grid, axis, face, grid_flux(grid, axis, face) + (corner % 3 ? strength : -strength));
        }
    }
}

static void subcycled_gale_makes_no_new_extreme(void **state)
{
    (void)state;
    for (guint32 seed = 0; seed < SEEDS; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        struct grid *grid = random_grid(random_options(seed), seed);
        for (int axis = 0; axis < 3; axis++)
            add_eddies(grid, axis, (axis + 1) % 3, random);
        const int steps = 2 * hc_transport_pairs(grid_steps_needed(grid, 1));
        assert_in_range(steps, 2, 100);
        for (int step = 0; step < steps; step++)
            grid_step(grid, 1.0 / steps);
        EACH_CELL (at, grid->options.cells)
            for (int field = HC_FIRST_TRACER; field <= grid->options.tracers; field++)
                assert_true(grid_get(grid, field, at) >= 0 && grid_get(grid, field, at) <= 1);
        grid_free(grid);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sweeps_follow_the_published_formulas),
        cmocka_unit_test(tiling_and_instruction_set_never_show),
        cmocka_unit_test(mass_changes_by_what_crosses_open_faces),
        cmocka_unit_test(uniform_tracer_stays_exactly_uniform),
        cmocka_unit_test(trace_gas_in_heavy_cells_moves_like_any_other),
        cmocka_unit_test(steps_follow_the_courant_number),
        cmocka_unit_test(subcycled_gale_makes_no_new_extreme),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
