/* What a box run is asked to do, and the options that say so. */
#ifndef BOX_REQUEST_H
#define BOX_REQUEST_H

#include <math.h>

#include <hetchem/solver.h>

#include "box/mechanism_spec.h"

enum hc_box_table { HC_BOX_CONCENTRATIONS, HC_BOX_FLUXES, HC_BOX_RATE_CONSTANTS, HC_BOX_TABLES };

struct hc_box_request {
    struct hc_mechanism_spec spec;
    struct hc_solver_options solver;
    char *cells;
    const char *replay;
    char *outputs[HC_BOX_TABLES];
    char **series, **species_rtol, **species_atol, **budgets;
    double start, duration, every; /* in s; NaN where not given */
    bool quiet;
};

#define HC_EMPTY_BOX_REQUEST ((struct hc_box_request){.start = NAN, .duration = NAN, .every = NAN})

/* Both describe a request. Its spec and its solver have tables of their own. */
extern const struct hc_option hc_box_options[], hc_tolerance_options[];

/* Refuses one that lacks something, or asks for too many rows. */
bool hc_box_check_request(const struct hc_box_request *request, GError **error);
void hc_box_request_clear(struct hc_box_request *request);
/* Refuses an output that would replace another, or a file that the run reads. */
bool hc_box_check_outputs(const struct hc_box_request *request, const struct hc_mechanism *mechanism, GError **error);

#endif
