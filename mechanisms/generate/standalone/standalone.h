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

#endif
