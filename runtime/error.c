#include "runtime/error.h"

bool hc_fail(GError **error, enum hc_status status, const char *format, ...)
{
    if (error && !*error) {
        va_list arguments;
        va_start(arguments, format);
        *error = g_error_new_valist(g_quark_from_static_string("hetchem"), (int)status, format, arguments);
        va_end(arguments);
    }
    return false;
}
