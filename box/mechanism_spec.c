#include "box/mechanism_spec.h"

#include <stdio.h>

#include "base/number.h"
#include "formats/staged.h"

#define FIELD(name) .offset = offsetof(struct hc_mechanism_spec, name)

const struct hc_option hc_mechanism_spec_options[] = {
    {NULL, "set", "NAME=VALUE", HC_HELP_SET, HC_APPENDED, FIELD(settings)},
    {NULL, "define", "NAME=FORMULA", HC_HELP_DEFINE, HC_APPENDED, FIELD(definitions)},
    {NULL, "rate-laws", "FILE.f90", HC_HELP_RATE_LAWS, HC_APPENDED, FIELD(rate_laws)},
    {0},
};

void hc_mechanism_spec_clear(struct hc_mechanism_spec *spec)
{
    g_free(spec->source);
    g_strfreev(spec->rate_laws);
    g_strfreev(spec->definitions);
    g_strfreev(spec->settings);
    *spec = (struct hc_mechanism_spec){0};
}

static bool apply(struct hc_mechanism *mechanism, const char *assignment, bool is_number, GError **error)
{
    const char *option = is_number ? "--set" : "--define", *text;
    g_autofree char *name = hc_split_assignment(option, assignment, &text, error);
    if (!name)
        return false;
    g_autofree char *what = g_strdup_printf("%s %s", option, name);
    struct hc_error cause;
    double value = 0;
    if (is_number && !hc_parse_number(what, text, &value, error))
        return false;
    const enum hc_status status = is_number ? hc_mechanism_set(mechanism, name, value, &cause)
                                            : hc_mechanism_define(mechanism, name, text, &cause);
    return status == HC_OK || hc_fail(error, HC_BAD_INPUT, "%s: %s", option, cause.message);
}

struct hc_mechanism *hc_mechanism_spec_load(const struct hc_mechanism_spec *spec, GError **error)
{
    struct hc_mechanism *mechanism = NULL;
    struct hc_error cause;
    bool valid = hc_error_import(
        hc_mechanism_load(spec->source, (const char *const *)spec->rate_laws, &mechanism, &cause), &cause, error);
    for (char **text = spec->definitions; valid && text && *text; text++)
        valid = apply(mechanism, *text, false, error);
    for (char **text = spec->settings; valid && text && *text; text++)
        valid = apply(mechanism, *text, true, error);
    if (!valid)
        g_clear_pointer(&mechanism, hc_mechanism_free);
    return mechanism;
}

void hc_print_warnings(const struct hc_mechanism *mechanism)
{
    char **warnings = hc_mechanism_list(mechanism, HC_LIST_WARNINGS);
    for (char **warning = warnings; *warning; warning++)
        fprintf(stderr, "%s\n", *warning);
    hc_list_free(warnings);
}

bool hc_is_mechanism_file(const struct hc_mechanism *mechanism, const char *path)
{
    char **files = hc_mechanism_list(mechanism, HC_LIST_FILES);
    bool found = false;
    for (char **file = files; *file && !found; file++)
        found = hc_same_file(*file, path);
    hc_list_free(files);
    return found;
}

bool hc_mechanism_spec_define(struct hc_mechanism_spec *spec, struct hc_mechanism *mechanism, const char *name,
                              const char *expression, GError **error)
{
    g_autofree char *definition = g_strconcat(name, "=", expression, NULL);
    return hc_option_append("--define", definition, &spec->definitions, error) &&
           apply(mechanism, definition, false, error);
}

static bool list_gives(char **assignments, const struct hc_mechanism *mechanism, int id)
{
    for (char **text = assignments; text && *text; text++) {
        const char *value;
        g_autofree char *name = hc_split_assignment("", *text, &value, NULL);
        int found;
        if (hc_mechanism_find(mechanism, name, &found, NULL) == HC_OK && found == id)
            return true;
    }
    return false;
}

bool hc_mechanism_spec_gives(const struct hc_mechanism_spec *spec, const struct hc_mechanism *mechanism, int id)
{
    return list_gives(spec->definitions, mechanism, id) || list_gives(spec->settings, mechanism, id);
}
