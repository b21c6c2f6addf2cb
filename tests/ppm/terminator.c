/* The terminator test of Lauritzen et al. (2015), in a box. Chemistry makes Cl and Cl2 steep where the light ends, and
 * conserves Cl + 2 Cl2; the transport must keep that sum uniform although it moves the two separately. */
#include <hetchem/solver.h>

#include "tests/ppm/deformation.h"
#include "tests/unit.h"

enum { N = 32, CELLS = N * N * N, CL = 0, CL2 = 1 };

static const double chlorine = 4e-6, seconds = 1800;

static double photolysis(const int at[3])
{
    return fmax(cos(2 * G_PI * ((at[HC_X] + 0.5) / N - 0.5)), 0) * sin(G_PI * (at[HC_Y] + 0.5) / N);
}

/* d Cl / dt = 2 k1 Cl2 - 2 Cl^2 has a closed solution. */
static double exact_cl(double cl, double k1, double time)
{
    const double r = k1 / 4, d = sqrt(r * r + 2 * r * chlorine), decay = exp(-4 * d * time);
    const double l = d > 0 ? -expm1(-4 * d * time) / d : 4 * time;
    return cl - l * (cl * cl + 2 * r * (cl - chlorine)) / (1 + decay + l * (cl + r));
}

static struct hc_solver *new_solver(void)
{
    struct hc_mechanism *mechanism;
    struct hc_solver *solver;
    const struct hc_solver_options options = {
        .rtol = 1e-4, .atol = 1e-12, .inputs = (const char *[]){"k1"}, .input_count = 1};
    assert_int_equal(hc_mechanism_load("terminator", NULL, &mechanism, NULL), HC_OK);
    assert_int_equal(hc_mechanism_species_index(mechanism, "Cl2"), CL2);
    assert_int_equal(hc_solver_create(mechanism, &options, &solver, NULL), HC_OK);
    hc_mechanism_free(mechanism);
    return solver;
}

/* Returns the solver's greatest error in Cl. */
static double react(struct grid *grid, struct hc_solver *solver, double *k1)
{
    static double ratios[CELLS][2];
    double(*cell)[2] = ratios, error = 0;
    EACH_CELL (at, grid->options.cells) {
        (*cell)[CL] = grid_get(grid, HC_FIRST_TRACER + CL, at);
        (*cell++)[CL2] = grid_get(grid, HC_FIRST_TRACER + CL2, at);
    }
    const struct hc_cells cells = {CELLS, .concentrations = {ratios, HC_DOUBLE, 2, 1, 0},
                                   .inputs = {k1, HC_DOUBLE, 1, 1, 0}};
    assert_int_equal(hc_solver_solve(solver, &cells, 0, seconds, NULL, NULL), HC_OK);
    cell = ratios;
    EACH_CELL (at, grid->options.cells) {
        error = fmax(
            error, fabs((*cell)[CL] - exact_cl(grid_get(grid, HC_FIRST_TRACER + CL, at), k1[cell - ratios], seconds)));
        grid_set(grid, HC_FIRST_TRACER + CL, at, (*cell)[CL]);
        grid_set(grid, HC_FIRST_TRACER + CL2, at, (*cell++)[CL2]);
    }
    return error;
}

static void total_chlorine_stays_uniform(void **state)
{
    (void)state;
    static double k1[CELLS];
    struct hc_solver *solver = new_solver();
    struct grid *grid = grid_new((struct grid_options){.cells = {N, N, N}, .tracers = 2});
    double *next = k1;
    set_deforming_wind(grid);
    EACH_CELL (at, grid->options.cells) {
        const double r = (*next++ = photolysis(at)) / 4;
        const double cl = r > 0 ? 2 * r * chlorine / (sqrt(r * r + 2 * r * chlorine) + r) : 0;
        grid_set(grid, HC_FIRST_TRACER + CL, at, cl);
        grid_set(grid, HC_FIRST_TRACER + CL2, at, (chlorine - cl) / 2);
    }
    /* Cells can be reached only between pairs of steps. */
    for (int step = 0; step < 4 * N; step += 2) {
        deform(grid, step, 4 * N);
        deform(grid, step + 1, 4 * N);
        EXPECT_AT_MOST(react(grid, solver, k1), 1e-3 * chlorine);
    }
    double least = chlorine, drift = 0;
    EACH_CELL (at, grid->options.cells) {
        const double cl = grid_get(grid, HC_FIRST_TRACER + CL, at);
        least = fmin(least, cl);
        drift = fmax(drift, fabs(cl + 2 * grid_get(grid, HC_FIRST_TRACER + CL2, at) - chlorine) / chlorine);
    }
    print_message("Cl + 2 Cl2 is uniform to %.1e\n", drift);
    EXPECT_AT_MOST(drift, 1e-11);
    EXPECT_AT_MOST(least, 0.5 * chlorine);
    grid_free(grid);
    hc_solver_free(solver);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(total_chlorine_stays_uniform)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
