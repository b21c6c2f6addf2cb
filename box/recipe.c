#include "box/recipe.h"

#include <stdio.h>

#include "base/number.h"
#include "formats/staged.h"

#define FIELD(name) .offset = offsetof(struct hc_recipe, name)

const struct hc_option hc_recipe_options[] = {{.flag = "set",
                                               "NAME=VALUE",
                                               "Give a species, an input or a rate constant k(TAG) a value",
                                               HC_APPENDED,
                                               FIELD(settings)},
                                              {.flag = "define",
                                               "NAME=FORMULA",
                                               "The same with a Fortran expression, such as 'O2=0.209*M'",
                                               HC_APPENDED,
                                               FIELD(definitions)},
                                              {.flag = "rate-laws",
                                               "FILE.f90",
                                               "Functions and constants that are kept outside the mechanism",
                                               HC_APPENDED,
                                               FIELD(rate_laws)},
                                              {0}};

void hc_recipe_clear(struct hc_recipe *recipe)
{
    g_free(recipe->source);
    g_strfreev(recipe->rate_laws);
    g_strfreev(recipe->definitions);
    g_strfreev(recipe->settings);
    *recipe = (struct hc_recipe){0};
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
    return status == HC_OK || hc_refuse(error, HC_NOWHERE, "%s: %s", option, cause.message);
}

struct hc_mechanism *hc_recipe_load(const struct hc_recipe *recipe, GError **error)
{
    struct hc_mechanism *mechanism = NULL;
    struct hc_error cause;
    bool valid = hc_error_import(
        hc_mechanism_load(recipe->source, (const char *const *)recipe->rate_laws, &mechanism, &cause), &cause, error);
    for (char **text = recipe->definitions; valid && text && *text; text++)
        valid = apply(mechanism, *text, false, error);
    for (char **text = recipe->settings; valid && text && *text; text++)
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

bool hc_recipe_define(struct hc_recipe *recipe, struct hc_mechanism *mechanism, const char *name,
                      const char *expression, GError **error)
{
    g_autofree char *definition = g_strconcat(name, "=", expression, NULL);
    return hc_option_append("--define", definition, &recipe->definitions, error) &&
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

bool hc_recipe_gives(const struct hc_recipe *recipe, const struct hc_mechanism *mechanism, int id)
{
    return list_gives(recipe->definitions, mechanism, id) || list_gives(recipe->settings, mechanism, id);
}
