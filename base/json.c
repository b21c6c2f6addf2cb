#include "base/json.h"

#include <math.h>
#include <stdio.h>

#include "base/number.h"

void hc_json_print_string(const char *text)
{
    if (!text) {
        fputs("null", stdout);
        return;
    }
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    putchar('"');
    for (const unsigned char *c = (unsigned char *)valid; *c; c++)
        printf(*c < ' ' ? "\\u%04x" : *c == '"' || *c == '\\' ? "\\%c" : "%c", *c);
    putchar('"');
}

void hc_json_print_number(double value)
{
    fputs(isfinite(value) ? hc_spell_number(value).text : "null", stdout);
}
