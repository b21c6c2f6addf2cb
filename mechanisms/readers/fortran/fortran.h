/* The Fortran that comes with a mechanism, run on symbols so that each rate becomes an expression of its graph:
 * calls are inlined, loops unrolled, and an IF becomes a choice between two values. */
#ifndef MECHANISMS_READERS_FORTRAN_FORTRAN_H
#define MECHANISMS_READERS_FORTRAN_FORTRAN_H

#include "mechanisms/model/mechanism.h"

enum hc_code_role {
    HC_CODE_DEFINITIONS, /* declarations, procedures and modules */
    HC_CODE_ONCE,        /* runs at the start; what it assigns is a default that a host may replace */
    HC_CODE_EACH_TIME,   /* runs before the rates are evaluated */
    HC_CODE_ROLES
};

/* Of C and Matlab, only lists of plain assignments are understood. */
enum hc_code_language { HC_FREE_FORM, HC_FIXED_FORM, HC_C, HC_MATLAB };

/* Made on first use, and freed with the mechanism. */
struct hc_fortran *hc_fortran_of(struct hc_mechanism *mechanism);

bool hc_fortran_add(struct hc_fortran *fortran, enum hc_code_role role, enum hc_code_language language,
                    const char *text, struct hc_place place, GError **error);
/* Runs what was added, once the mechanism's species are final. Sets its start time. */
bool hc_fortran_run(struct hc_fortran *fortran, double cfactor, GError **error);

/* These refuse bad syntax. A rate that cannot be evaluated reads an input that has a problem; a definition is
 * refused. In a definition, a species' name always stands for its concentration. */
bool hc_fortran_rate(struct hc_fortran *fortran, const char *text, struct hc_place place, hc_node *rate,
                     GError **error);
bool hc_fortran_definition(struct hc_fortran *fortran, const char *text, hc_node *value, GError **error);

/* The leaf of an input, which is added if it is new, with the default that host models give it. */
hc_node hc_fortran_input(struct hc_fortran *fortran, const char *name);

#endif
