#include "drivers/checkpoint/settings.h"

#include <math.h>

#include "base/number.h"

#define GROUP "settings"
#define DIGEST_PREFIX "sha256:"

void hc_setting_text(GKeyFile *record, const char *name, const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    g_key_file_set_string(record, GROUP, name, valid);
}

char *hc_setting_get(GKeyFile *record, const char *name, const char *fallback)
{
    char *text = g_key_file_get_string(record, GROUP, name, NULL);
    return text ? text : g_strdup(fallback);
}

void hc_setting_number(GKeyFile *record, const char *name, double value)
{
    hc_setting_text(record, name, hc_spell_number(value).text);
}

GChecksum *hc_digest_new(void)
{
    return g_checksum_new(G_CHECKSUM_SHA256);
}

void hc_digest_text(GChecksum *digest, const char *text)
{
    g_checksum_update(digest, (const guchar *)text, (gssize)strlen(text) + 1);
}

void hc_digest_numbers(GChecksum *digest, const double *values, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        char text[G_ASCII_DTOSTR_BUF_SIZE] = "nan";
        if (!isnan(values[i]))
            g_ascii_formatd(text, sizeof text, "%.10e", values[i] == 0 ? 0 : values[i]);
        hc_digest_text(digest, text);
    }
}

void hc_setting_digest(GKeyFile *record, const char *name, GChecksum *digest)
{
    g_autofree char *text = g_strconcat(DIGEST_PREFIX, g_checksum_get_string(digest), NULL);
    hc_setting_text(record, name, text);
    g_checksum_free(digest);
}

static bool compare(GKeyFile *ours, GKeyFile *saved, const char *name, const char *path, GError **error)
{
    g_autofree char *own = g_key_file_get_string(ours, GROUP, name, NULL);
    g_autofree char *old = g_key_file_get_string(saved, GROUP, name, NULL);
    const char *now = own && *own ? own : "(none)", *then = old && *old ? old : "(none)";
    if (g_str_equal(now, then))
        return true;
    if (g_str_has_prefix(now, DIGEST_PREFIX) || g_str_has_prefix(then, DIGEST_PREFIX))
        return hc_fail(error, HC_BAD_INPUT,
                       "%s: this run and the checkpoint differ in the %s; a restart needs the same", path, name);
    return hc_fail(error, HC_BAD_INPUT, "%s: the checkpoint has %s %s, and this run has %s; a restart needs the same",
                   path, name, then, now);
}

bool hc_settings_compare(GKeyFile *ours, GKeyFile *saved, const char *path, GError **error)
{
    GKeyFile *const sides[] = {ours, saved};
    for (size_t side = 0; side < G_N_ELEMENTS(sides); side++) {
        g_auto(GStrv) names = g_key_file_get_keys(sides[side], GROUP, NULL, NULL);
        for (char **name = names; name && *name; name++)
            if (!compare(ours, saved, *name, path, error))
                return false;
    }
    return true;
}
