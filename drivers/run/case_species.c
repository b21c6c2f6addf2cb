#include "drivers/run/case_species.h"

#include "base/number.h"

void hc_case_entries(struct hc_case *setting, const char *path, hc_entry_reader *read, void *context, GError **error)
{
    struct hc_yaml *map = hc_tree_find(setting->tree, path);
    hc_case_section(setting, path, NULL, error);
    for (int i = 0; !*error && i < hc_yaml_count(map, HC_YAML_MAP, error); i++) {
        const struct hc_yaml *key = hc_yaml_key(map, i), *value = hc_yaml_item(map, i);
        if (!hc_is_none(value) && !read(key, value, context, error) && hc_is_built_in(value))
            g_ptr_array_remove_range(map->items, 2 * i--, 2);
    }
}

struct changing {
    struct hc_mechanism *mechanism;
    GStrvBuilder *record;
    bool is_number;
};

static bool change(const struct hc_yaml *key, const struct hc_yaml *value, void *context, GError **error)
{
    const struct changing *changing = context;
    const char *text = hc_yaml_text(value, NULL, error);
    if (!text || (hc_is_built_in(value) && hc_mechanism_find(changing->mechanism, key->text, &(int){0}, NULL) != HC_OK))
        return false;
    struct hc_error cause;
    double number = 0;
    if (changing->is_number && !hc_parse_number("", text, &number, NULL))
        return hc_yaml_refuse(error, value, "%.80s needs a number, not '%.80s'", key->text, text);
    const enum hc_status status = changing->is_number
                                      ? hc_mechanism_set(changing->mechanism, key->text, number, &cause)
                                      : hc_mechanism_define(changing->mechanism, key->text, text, &cause);
    g_autofree char *assignment = g_strconcat(key->text, "=", text, NULL);
    g_strv_builder_add(changing->record, assignment);
    return status == HC_OK || hc_yaml_refuse(error, key, "%s", cause.message);
}

static char **apply_changes(struct hc_case *setting, struct hc_mechanism *mechanism, bool numbers, GError **error)
{
    g_autoptr(GStrvBuilder) record = g_strv_builder_new();
    hc_case_entries(setting, numbers ? "chemistry/set" : "chemistry/define", change,
                    &(struct changing){mechanism, record, numbers}, error);
    return g_strv_builder_end(record);
}

struct hc_mechanism *hc_case_mechanism(struct hc_case *setting, struct hc_recipe *recipe, GError **error)
{
    const struct hc_yaml *laws = hc_tree_find(setting->tree, "chemistry/rate_laws");
    *recipe = (struct hc_recipe){.source = g_strdup(setting->mechanism),
                                 .rate_laws = laws ? g_new0(char *, hc_item_count(laws) + 1) : NULL};
    for (int i = 0; i < hc_item_count(laws); i++)
        recipe->rate_laws[i] = g_strdup(hc_yaml_text(hc_item(laws, i), "", error));
    struct hc_mechanism *mechanism = *error ? NULL : hc_recipe_load(recipe, error);
    const struct hc_yaml *named = hc_tree_find(setting->tree, "chemistry/mechanism");
    if (!mechanism && named && named->place.line > 0 && !hc_is_built_in(named) &&
        !g_file_test(recipe->source, G_FILE_TEST_EXISTS))
        g_prefix_error(error, "%s:%d: ", named->place.file, named->place.line);
    if (!mechanism)
        return NULL;
    recipe->definitions = apply_changes(setting, mechanism, false, error);
    recipe->settings = apply_changes(setting, mechanism, true, error);
    if (*error)
        g_clear_pointer(&mechanism, hc_mechanism_free);
    return mechanism;
}

int hc_case_species(const struct hc_mechanism *mechanism, const struct hc_yaml *name, GError **error)
{
    const char *text = hc_yaml_text(name, "", error);
    int id = hc_mechanism_species_index(mechanism, text);
    if (id >= 0 || hc_is_built_in(name))
        return id;
    struct hc_error cause;
    if (hc_mechanism_find(mechanism, text, &id, &cause) != HC_OK)
        hc_yaml_refuse(error, name, "%s", cause.message);
    else if (id < hc_mechanism_species_count(mechanism))
        return id;
    hc_yaml_refuse(error, name, "%.80s is not one of the species that the run carries", text);
    return -1;
}

GArray *hc_case_species_list(const struct hc_mechanism *mechanism, struct hc_yaml *list, GError **error)
{
    const int count = hc_mechanism_species_count(mechanism);
    const bool all = hc_item_count(list) == 1 && g_str_equal(hc_item(list, 0)->text, "all");
    GArray *chosen = g_array_new(FALSE, FALSE, sizeof(int));
    g_autofree bool *seen = g_new0(bool, count);
    for (int i = 0; i < (all ? count : hc_item_count(list)) && !*error; i++) {
        const int species = all ? i : hc_case_species(mechanism, hc_item(list, i), error);
        if (species < 0 && hc_is_built_in(list))
            g_ptr_array_remove_index(list->items, i--);
        if (species < 0 || seen[species])
            continue;
        g_array_append_val(chosen, species);
        seen[species] = true;
    }
    return chosen;
}

struct valuing {
    const struct hc_mechanism *mechanism;
    const char *unit;
    double *values;
};

static bool read_value(const struct hc_yaml *key, const struct hc_yaml *value, void *context, GError **error)
{
    const struct valuing *valuing = context;
    const int species = hc_case_species(valuing->mechanism, key, error);
    if (species >= 0)
        hc_read_measures(value, key->text, valuing->unit, HC_NOT_NEGATIVE, 1, &valuing->values[species], error);
    return species >= 0;
}

void hc_case_species_values(struct hc_case *setting, const char *path, const struct hc_mechanism *mechanism,
                            const char *unit, double *values, GError **error)
{
    hc_case_entries(setting, path, read_value, &(struct valuing){mechanism, unit, values}, error);
}

double hc_key_molar_mass(const struct hc_keys *keys)
{
    const struct hc_yaml *node = hc_key(keys, "molar_mass");
    double grams = 0;
    hc_read_measures(node, "molar_mass", "g mol-1", HC_POSITIVE, 1, &grams, keys->error);
    if (node && grams < 1)
        hc_yaml_refuse(keys->error, node, "molar_mass is in g mol-1, and no gas has less than 1");
    return grams / 1000;
}
