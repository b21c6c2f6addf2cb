#include "mechanisms/generate/kpp/fortran.h"

#include <math.h>

/* A line has at most 132 characters, and a statement 255 lines. */
enum { LINE = 120, CONSTANTS_IN_STATEMENT = 100 };

void hc_append_statement(GString *out, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *statement = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    /* Between two ampersands a line may break anywhere, even in a character constant. */
    const char *rest = statement;
    for (size_t left = strlen(rest), length; left > LINE; rest += length, left -= length) {
        const char *blank = memrchr(rest + LINE / 2, ' ', LINE / 2);
        length = blank ? (size_t)(blank + 1 - rest) : LINE;
        g_string_append_printf(out, "%.*s&\n    &", (int)length, rest);
    }
    g_string_append_printf(out, "%s\n", rest);
}

void hc_append_data(GString *out, const char *array, const GPtrArray *constants)
{
    for (guint first = 0; first < constants->len; first += CONSTANTS_IN_STATEMENT) {
        const guint end = MIN(first + CONSTANTS_IN_STATEMENT, constants->len);
        g_autoptr(GString) list = g_string_new(NULL);
        for (guint i = first; i < end; i++)
            g_string_append_printf(list, "%s%s", i > first ? ", " : "", (char *)constants->pdata[i]);
        hc_append_statement(out, "  data %s(%u:%u) / %s /", array, first + 1, end, list->str);
    }
}

char *hc_fortran_real(double value)
{
    if (!isnormal(value) && value != 0) {
        gint64 bits;
        memcpy(&bits, &value, sizeof bits);
        return g_strdup_printf("transfer(%" G_GINT64_FORMAT "_8, 1.0_dp)", bits);
    }
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    g_ascii_formatd(digits, sizeof digits, "%.15g", value);
    if (g_ascii_strtod(digits, NULL) != value)
        g_ascii_dtostr(digits, sizeof digits, value);
    return g_strdup_printf(signbit(value) ? "(%s%s_dp)" : "%s%s_dp", digits, strpbrk(digits, ".e") ? "" : ".0");
}

/* A preprocessor sees a constant that is continued as code, so what could start a comment there goes too. */
char *hc_fortran_text(const char *text, size_t length)
{
    g_autofree char *safe = g_strndup(text, length);
    for (char *c = safe; *c; c++)
        if (!g_ascii_isprint(*c) || strchr("'\"\\&*/", *c))
            *c = '?';
    return g_strdup_printf("'%s'", safe);
}
