/* The runtime's errors are GErrors whose code is the exit status. */
#ifndef RUNTIME_ERROR_H
#define RUNTIME_ERROR_H

#include <stdbool.h>

#include <glib.h>
#include <hetchem/status.h>

/* Returns false. An error that is already set stays, since it is the cause. */
bool hc_fail(GError **error, enum hc_status status, const char *format, ...) G_GNUC_PRINTF(3, 4);

#endif
