/* Writes statements of free-form Fortran. */
#ifndef MECHANISMS_GENERATE_KPP_FORTRAN_H
#define MECHANISMS_GENERATE_KPP_FORTRAN_H

#include <glib.h>

/* Appends a statement, over as many lines as it needs. */
void hc_append_statement(GString *out, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Appends the DATA statements that give an array these constants. */
void hc_append_data(GString *out, const char *array, const GPtrArray *constants);

/* A constant of the kind dp with the same bits; in brackets if it is negative. To be freed. */
char *hc_fortran_real(double value);

/* A character constant of at most that length, with '?' for anything but plain ASCII. To be freed. */
char *hc_fortran_text(const char *text, size_t length);

#endif
