/* Errors inside the library are GErrors whose code is an hc_status. */
#ifndef MECHANISMS_MODEL_ERROR_H
#define MECHANISMS_MODEL_ERROR_H

#include <stdbool.h>

#include <glib.h>
#include <hetchem/status.h>

#define HC_ERROR g_quark_from_static_string("hetchem")

/* Where something was written. file is an interned string, or NULL for what no file wrote. */
struct hc_place {
    const char *file;
    int line;
};

#define HC_NOWHERE ((struct hc_place){NULL, 0})

/* Sets a HC_BAD_INPUT error, "file:line: message", and returns false. */
bool hc_refuse(GError **error, struct hc_place place, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Hands a GError, which it frees, to a caller of the API. NULL gives HC_OK. */
enum hc_status hc_error_export(GError *cause, struct hc_error *error);

#endif
