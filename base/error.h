/* The one way to fail: set a GError whose code is an hc_status, and return false or NULL. error may be NULL. An error
 * that is already set stays, since it is the cause of what follows. */
#ifndef BASE_ERROR_H
#define BASE_ERROR_H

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

/* Sets the error, and returns false. */
bool hc_fail(GError **error, enum hc_status status, const char *format, ...) G_GNUC_PRINTF(3, 4);
/* hc_fail for HC_BAD_INPUT, with "file:line: " before the message. */
bool hc_refuse(GError **error, struct hc_place place, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Hands a GError, which it frees, to a caller of the API. NULL gives HC_OK. */
enum hc_status hc_error_export(GError *cause, struct hc_error *error);
/* Turns the result of a call of the API into a GError. Returns whether the status is HC_OK. */
bool hc_error_import(enum hc_status status, const struct hc_error *cause, GError **error);

#endif
