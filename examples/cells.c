/* An hour of SAPRC-99 in four cells of a city's air, each at its own temperature. */
#include <stdio.h>
#include <stdlib.h>

#include <hetchem/hetchem.h>

enum { CELLS = 4 };

static void check(enum hc_status status, const struct hc_error *error)
{
    if (status != HC_OK) {
        fprintf(stderr, "%s\n", error->message);
        exit(status);
    }
}

int main(void)
{
    struct hc_error error;
    struct hc_mechanism *mechanism;
    check(hc_mechanism_load("saprc99", NULL, &mechanism, &error), &error);

    const char *const inputs[] = {"TEMP"};
    const struct hc_solver_options options = {.inputs = inputs, .input_count = 1};
    struct hc_solver *solver;
    check(hc_solver_create(mechanism, &options, &solver, &error), &error);

    const int species = hc_mechanism_species_count(mechanism), ozone = hc_mechanism_species_index(mechanism, "O3");
    double temperatures[CELLS] = {280, 290, 300, 310}, concentrations[CELLS][species];
    for (int cell = 0; cell < CELLS; cell++)
        for (int i = 0; i < species; i++)
            concentrations[cell][i] = hc_mechanism_initial_value(mechanism, i);

    const struct hc_cells cells = {
        .count = CELLS,
        .concentrations = {.data = concentrations, .cell_stride = species, .item_stride = 1},
        .inputs = {.data = temperatures, .cell_stride = 1},
    };
    check(hc_solver_solve(solver, &cells, 12 * 3600, 3600, NULL, &error), &error);
    for (int cell = 0; cell < CELLS; cell++)
        printf("%g K: %.17g molecule cm-3 of ozone\n", temperatures[cell], concentrations[cell][ozone]);

    hc_solver_free(solver);
    hc_mechanism_free(mechanism);
    return 0;
}
