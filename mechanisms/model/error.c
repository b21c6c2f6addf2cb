#include "mechanisms/model/error.h"

bool hc_refuse(GError **error, struct hc_place place, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_propagate_error(error, g_error_new_valist(HC_ERROR, HC_BAD_INPUT, format, arguments));
    va_end(arguments);
    if (place.file && place.line > 0)
        g_prefix_error(error, "%s:%d: ", place.file, place.line);
    else if (place.file)
        g_prefix_error(error, "%s: ", place.file);
    return false;
}

enum hc_status hc_error_export(GError *cause, struct hc_error *error)
{
    if (!cause)
        return HC_OK;
    const enum hc_status status = g_error_matches(cause, HC_ERROR, HC_FAILED) ? HC_FAILED : HC_BAD_INPUT;
    if (error)
        g_strlcpy(error->message, cause->message, sizeof error->message);
    g_error_free(cause);
    return status;
}
