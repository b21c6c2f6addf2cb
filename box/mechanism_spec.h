/* A mechanism's specification: its source, and the values and formulas that flags or a case give it. */
#ifndef BOX_MECHANISM_SPEC_H
#define BOX_MECHANISM_SPEC_H

#include <hetchem/mechanism.h>

#include "base/options.h"

/* Each list is NULL, or ends with NULL. */
struct hc_mechanism_spec {
    char *source;
    char **rate_laws;
    char **definitions; /* NAME=EXPRESSION, applied first and in order */
    char **settings;    /* NAME=NUMBER */
};

/* --set, --define and --rate-laws. A run declares them with their keys in its case, and the same help. */
#define HC_HELP_SET "Give a species, an input or a rate constant k(TAG) a value"
#define HC_HELP_DEFINE "The same with a Fortran expression, such as 'O2=0.209*M'"
#define HC_HELP_RATE_LAWS "Functions and constants that are kept outside the mechanism"
extern const struct hc_option hc_mechanism_spec_options[];

void hc_mechanism_spec_clear(struct hc_mechanism_spec *spec);
/* Returns NULL on an error. */
struct hc_mechanism *hc_mechanism_spec_load(const struct hc_mechanism_spec *spec, GError **error);
/* On standard error. */
void hc_print_warnings(const struct hc_mechanism *mechanism);
/* Whether the mechanism was read from this file, under any name. path may be NULL. */
bool hc_is_mechanism_file(const struct hc_mechanism *mechanism, const char *path);
/* Makes one more definition, and records it. */
bool hc_mechanism_spec_define(struct hc_mechanism_spec *spec, struct hc_mechanism *mechanism, const char *name,
                              const char *expression, GError **error);
/* Whether a setting or a definition is of the thing with this id. */
bool hc_mechanism_spec_gives(const struct hc_mechanism_spec *spec, const struct hc_mechanism *mechanism, int id);

#endif
