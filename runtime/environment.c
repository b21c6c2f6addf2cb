#include "runtime/environment.h"

static GHashTable *originals; /* by name; NULL for a variable that was not set */
static GList *overridden;     /* interned names */

static void assign(void *name, void *value, void *unused G_GNUC_UNUSED)
{
    if (value)
        g_setenv(name, value, TRUE);
    else
        g_unsetenv(name);
}

void hc_environment_override(const char *name, const char *value)
{
    if (!originals)
        originals = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    if (!g_hash_table_contains(originals, name))
        g_hash_table_insert(originals, g_strdup(name), g_strdup(g_getenv(name)));
    const char *original = g_hash_table_lookup(originals, name), *interned = g_intern_string(name);
    if (original && g_strcmp0(original, value) != 0 && !g_list_find(overridden, interned))
        overridden = g_list_append(overridden, (void *)interned);
    assign((void *)name, (void *)value, NULL);
}

const GList *hc_environment_overridden(void)
{
    return overridden;
}

void hc_environment_default(const char *name, const char *value)
{
    if (!g_getenv(name))
        hc_environment_override(name, value);
}

void hc_environment_restore(void)
{
    if (originals)
        g_hash_table_foreach(originals, assign, NULL);
    g_clear_pointer(&originals, g_hash_table_unref);
}
