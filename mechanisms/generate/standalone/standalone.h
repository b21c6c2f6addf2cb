/* A solver as source files that need nothing of hetchem's. */
#ifndef MECHANISMS_GENERATE_STANDALONE_STANDALONE_H
#define MECHANISMS_GENERATE_STANDALONE_STANDALONE_H

#include <hetchem/generate.h>

#include "mechanisms/api/solver.h"

/* The name starts the public names in C and in Fortran. */
bool hc_standalone_check_name(const char *name, GError **error);

/* The files' texts, up to a NULL, for g_strfreev. origin is any text; the header quotes it. */
char **hc_standalone_write(const struct hc_mechanism *mechanism, const struct hc_solver *solver, const char *name,
                           const char *origin);

/* What a template's @KEY@ stand for: name, version, origin, the counts, and solver_kernel, which is the C source of the
 * given kernel with this solver's unrolled plan and tables. The table frees its values. */
GHashTable *hc_standalone_fields(const struct hc_mechanism *mechanism, const struct hc_solver *solver, const char *name,
                                 const char *origin, const char *kernel);
/* Fills in the fields in one pass, so that none of their text is read as a field. */
char *hc_standalone_fill(const char *template, GHashTable *fields);

/* Defines variable.values, an array of the type. Its bytes are written as they are, so every bit carries over. */
void hc_standalone_append_values(GString *out, const char *type, const char *variable, const void *values, size_t count,
                                 size_t size);
/* The kind "inp_" and the name "j(NO2)" give "inp_j_NO2". */
char *hc_standalone_identifier(const char *kind, const char *name);

#endif
