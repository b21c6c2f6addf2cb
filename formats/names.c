#include "formats/names.h"

#include <stdbool.h>

#include <glib.h>

enum { LONGEST_NAME = 240 }; /* of netCDF's 256 bytes, leaving room for a number */

/* A name starts with a letter, a digit or a character beyond ASCII, holds no slash or control, and ends in no blank. */
static char *legal_form(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    g_autofree char *normal = g_utf8_normalize(valid, -1, G_NORMALIZE_NFC);
    GString *name = g_string_new(g_ascii_isalnum(*normal) || (guchar)*normal > 127 ? "" : "s");
    for (const char *at = normal; *at && name->len < LONGEST_NAME; at = g_utf8_next_char(at)) {
        const bool last = !at[1] || name->len == LONGEST_NAME - 1;
        const bool forbidden = *at == '/' || g_ascii_iscntrl(*at) || (*at == ' ' && last);
        g_string_append_unichar(name, forbidden ? '_' : g_utf8_get_char(at));
    }
    return g_string_free(name, FALSE);
}

char **hc_legal_names(const char *const *texts, int count)
{
    char **names = g_new0(char *, count + 1);
    g_autoptr(GHashTable) taken = g_hash_table_new(g_str_hash, g_str_equal);
    for (const char *const *name = (const char *[]){"x", "y", "z", "time", "time_bounds", "lat", "lon", "area", NULL};
         *name; name++)
        g_hash_table_add(taken, (char *)*name);
    for (int i = 0; i < count; i++) {
        g_autofree char *legal = legal_form(texts[i]);
        if (g_str_equal(legal, texts[i]) && !g_hash_table_contains(taken, legal))
            g_hash_table_add(taken, names[i] = g_steal_pointer(&legal));
    }
    for (int i = 0; i < count; i++) {
        g_autofree char *legal = legal_form(texts[i]);
        for (int number = 1; !names[i]; number++) {
            g_autofree char *name = number == 1 ? g_strdup(legal) : g_strdup_printf("%s_%d", legal, number);
            if (!g_hash_table_contains(taken, name))
                g_hash_table_add(taken, names[i] = g_steal_pointer(&name));
        }
    }
    return names;
}
