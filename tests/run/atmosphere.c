/* The default case's air, wind and city keep their stated properties on any grid. */
#include "drivers/grid.h"
#include "processes/air/air.h"
#include "runtime/job.h"
#include "tests/unit.h"

static const int grids[][3] = {{1, 1, 1}, {22, 18, 13}, {64, 64, 64}, {140, 5, 140}};

static const struct hc_atmosphere *main_job;

struct survey {
    double air, source, fastest, worst_divergence;
};

static void survey_cell(const struct hc_analytic *atmosphere, const int at[3], struct survey *survey)
{
    const double *spacing = atmosphere->spacing, air = atmosphere->layers[at[2]].air * spacing[0] * spacing[1];
    double gathered = 0, passed = 0, speed_squared = 0;
    for (int axis = 0; axis < 3; axis++) {
        const int next[3] = {at[0] + (axis == 0), at[1] + (axis == 1), at[2] + (axis == 2)};
        const double low = hc_analytic_flux(atmosphere, axis, at), high = hc_analytic_flux(atmosphere, axis, next);
        gathered += low - high;
        passed += fabs(low);
        speed_squared += pow((low + high) / 2 / air * spacing[axis], 2);
        if (axis == 2) {
            assert_true(at[2] > 0 || low == 0);
            assert_true(next[2] < atmosphere->cells[2] || high == 0);
        }
    }
    survey->air += air;
    survey->source += hc_analytic_source(atmosphere, at);
    survey->fastest = fmax(survey->fastest, sqrt(speed_squared));
    survey->worst_divergence = fmax(survey->worst_divergence, fabs(gathered) / passed);
}

static void the_case_is_the_same_on_any_grid(void **state)
{
    (void)state;
    for (size_t g = 0; g < G_N_ELEMENTS(grids); g++) {
        const int *cells = grids[g];
        struct hc_analytic atmosphere;
        struct survey survey = {0};
        hc_analytic_init(&atmosphere, &main_job->box, cells);
        for (int cell = 0; cell < cells[0] * cells[1] * cells[2]; cell++)
            survey_cell(&atmosphere, (int[]){cell % cells[0], cell / cells[0] % cells[1], cell / cells[0] / cells[1]},
                        &survey);
        hc_analytic_clear(&atmosphere);

        /* The weight of the air between 101325 Pa and the pressure 3 km up, at 300 K less 6.5 K a km. */
        EXPECT_CLOSE(survey.air, 192e3 * 192e3 * 101325 * (1 - pow(280.5 / 300, 5.256)) / (9.80665 * 0.028965), 1e-4);
        EXPECT_CLOSE(survey.source, 1, 1e-12);
        EXPECT_AT_MOST(survey.worst_divergence, 1e-14);
        EXPECT_AT_MOST(survey.fastest, 10);
        assert_true(cells[0] < 64 || survey.fastest > 9.7);
    }
}

static void the_wind_quickens_and_turns_with_height(void **state)
{
    (void)state;
    struct hc_analytic atmosphere;
    hc_analytic_init(&atmosphere, &main_job->box, grids[2]);
    const double *low = atmosphere.layers[0].wind, *high = atmosphere.layers[63].wind;
    assert_true(hypot(high[0], high[1]) > 2 * hypot(low[0], low[1]));
    assert_true(atan2(low[1], low[0]) - atan2(high[1], high[0]) > G_PI / 4);
    hc_analytic_clear(&atmosphere);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_case_is_the_same_on_any_grid),
                                       cmocka_unit_test(the_wind_quickens_and_turns_with_height)};
    const struct hc_request request = {&hc_run_command,
                                       .line.flags = g_array_new(FALSE, FALSE, sizeof(struct hc_flag))};
    GError *error = NULL;
    if (!hc_job_start(&error))
        return 1;
    struct hc_model *model = hc_model_create(&request);
    int failures = 1;
    if (hc_model_declare(model, &error)) {
        main_job = hc_atmosphere_of(model);
        failures = cmocka_run_group_tests(tests, NULL, NULL);
    }
    hc_model_destroy(model);
    g_array_unref(request.line.flags);
    return hc_session_end(error) + failures;
}
