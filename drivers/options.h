/* Command-line options that several subcommands share. */
#ifndef DRIVERS_OPTIONS_H
#define DRIVERS_OPTIONS_H

#include <hetchem/solver.h>

#include "mechanisms/model/error.h"

/* The solver's options, stored in options. */
GOptionGroup *hc_solver_option_group(struct hc_solver_options *options);

/* As --precision spells it. */
const char *hc_precision_name(enum hc_precision precision);

/* Reads the whole of an option's text as a finite number; Fortran's D exponents are allowed. */
bool hc_parse_number(const char *option, const char *text, double *value, GError **error);
bool hc_parse_positive(const char *option, const char *text, double *value, GError **error);
/* The place of text in a NULL-terminated list of choices. */
bool hc_parse_choice(const char *option, const char *text, const char *const *choices, int *choice, GError **error);

/* The shortest decimal that reads back as the same number. */
struct hc_decimal {
    char text[G_ASCII_DTOSTR_BUF_SIZE];
};
struct hc_decimal hc_spell_number(double value);

/* Turns the failure of a library call into a GError. Returns whether the status is HC_OK. */
bool hc_error_import(enum hc_status status, const struct hc_error *cause, GError **error);

#endif
