/* The way in to every reader. */
#ifndef MECHANISMS_READERS_READ_H
#define MECHANISMS_READERS_READ_H

#include "mechanisms/model/mechanism.h"

/* source is a built-in name or a file. rate_laws is NULL, or a NULL-terminated list of Fortran files. */
struct hc_mechanism *hc_read_mechanism(const char *source, const char *const *rate_laws, GError **error);

#endif
