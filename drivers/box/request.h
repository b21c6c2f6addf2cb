/* The command line of hetchem box. */
#ifndef DRIVERS_BOX_REQUEST_H
#define DRIVERS_BOX_REQUEST_H

#include <hetchem/solver.h>

#include "drivers/recipe.h"

enum hc_box_table { HC_BOX_CONCENTRATIONS, HC_BOX_FLUXES, HC_BOX_RATE_CONSTANTS, HC_BOX_TABLES };

struct hc_box_request {
    struct hc_recipe recipe;
    struct hc_solver_options solver;
    char *cells, *replay, *concentration_unit;
    char *outputs[HC_BOX_TABLES];
    char **series, **species_rtol, **species_atol, **budgets;
    double start, duration, every; /* in s; NaN where not given */
    gboolean quiet;
};

/* Adds a command's own options, and those that make the request's mechanism and solver. */
void hc_box_add_solver_options(struct hc_box_request *request, GOptionContext *context, const GOptionEntry *own);

/* The request is to be cleared even after an error. */
bool hc_box_request_parse(struct hc_box_request *request, int argc, char **argv, GError **error);
void hc_box_request_clear(struct hc_box_request *request);
/* Refuses an output that would replace another, or a file that the run reads. */
bool hc_box_check_outputs(const struct hc_box_request *request, const struct hc_mechanism *mechanism, GError **error);

#endif
