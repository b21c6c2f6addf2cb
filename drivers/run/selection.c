#include "drivers/run/selection.h"

#include "mechanisms/model/mechanism.h"

enum { FEW_SPECIES = 5 };

static const struct hc_output_variable air_outputs[HC_AIR_OUTPUTS] = {
    {"height", "m", "height"},          {"moles", "mol", NULL},    {"temperature", "K", "air_temperature"},
    {"pressure", "Pa", "air_pressure"}, {"density", "cm-3", NULL}, {"water", "mol mol-1", NULL},
    {"cos_zenith", "1", NULL}};

/* CF's names for the species that every mechanism names alike. */
static const char *standard_name(const char *species)
{
    static const char *const names[][2] = {
        {"O3", "mole_fraction_of_ozone_in_air"},
        {"NO", "mole_fraction_of_nitrogen_monoxide_in_air"},
        {"NO2", "mole_fraction_of_nitrogen_dioxide_in_air"},
        {"HNO3", "mole_fraction_of_nitric_acid_in_air"},
        {"HCHO", "mole_fraction_of_formaldehyde_in_air"},
        {"CO", "mole_fraction_of_carbon_monoxide_in_air"},
        {"SO2", "mole_fraction_of_sulfur_dioxide_in_air"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        if (g_str_equal(species, names[i][0]))
            return names[i][1];
    return NULL;
}

struct hc_output_variable hc_selection_variable(const struct hc_selection *selection, int index)
{
    const int mean = index - (int)selection->species->len, air = mean - (int)selection->means->len;
    if (air >= 0)
        return air_outputs[g_array_index(selection->air, int, air)];
    const int species =
        mean < 0 ? g_array_index(selection->species, int, index) : g_array_index(selection->means, int, mean);
    const char *name = hc_mechanism_species_name(selection->mechanism, species);
    g_autofree char *full = g_strconcat(name, mean < 0 ? "" : "_mean", NULL);
    const char *own_units = selection->mechanism->molecules_per_unit != 1 ? "mol m-3" : "cm-3";
    return (struct hc_output_variable){g_intern_string(full), selection->in_ppb ? "ppb" : own_units,
                                       selection->in_ppb ? standard_name(name) : NULL};
}

char *hc_table_beside(const char *output, const char *table)
{
    output = output ? output : "hetchem";
    const int stem = (int)strlen(output) - (g_str_has_suffix(output, ".nc") ? 3 : 0);
    return g_strdup_printf("%.*s.%s.csv", stem, output, table);
}

/* A mechanism that has none of the built-in case's choice gives its first few. */
static GArray *read_species(struct hc_case *setting, const struct hc_mechanism *mechanism, GError **error)
{
    struct hc_yaml *list = hc_tree_find(setting->tree, "output/species");
    GArray *chosen = hc_case_species_list(mechanism, list, error);
    const int count =
        chosen->len || !hc_is_built_in(list) ? 0 : MIN(FEW_SPECIES, hc_mechanism_species_count(mechanism));
    for (int species = 0; species < count; species++) {
        g_array_append_val(chosen, species);
        g_ptr_array_add(list->items,
                        hc_yaml_new(HC_YAML_SCALAR, hc_mechanism_species_name(mechanism, species), list->place));
    }
    return chosen;
}

static bool is_true(const struct hc_yaml *node)
{
    g_autoptr(GError) other = NULL;
    return hc_yaml_boolean(node, false, &other);
}

static void read_air(const struct hc_yaml *list, GArray *air, GError **error)
{
    const char *names[HC_AIR_OUTPUTS + 1] = {0};
    for (int i = 0; i < HC_AIR_OUTPUTS; i++)
        names[i] = air_outputs[i].name;
    bool seen[HC_AIR_OUTPUTS + 1] = {0};
    for (int i = 0; i < hc_item_count(list); i++) {
        int choice = 0;
        hc_read_choice(hc_item(list, i), "air", names, &choice, error);
        if (!seen[choice])
            g_array_append_val(air, choice);
        seen[choice] = true;
    }
}

bool hc_selection_read(struct hc_selection *selection, struct hc_case *setting, const struct hc_mechanism *mechanism,
                       const char *output, GError **error)
{
    struct hc_yaml *means = hc_tree_find(setting->tree, "output/means");
    const struct hc_yaml *budget = hc_tree_find(setting->tree, "output/budget");
    *selection = (struct hc_selection){mechanism, read_species(setting, mechanism, error),
                                       .air = g_array_new(FALSE, FALSE, sizeof(int))};
    selection->means = is_true(means) ? g_array_ref(selection->species) : hc_case_species_list(mechanism, means, error);
    read_air(hc_tree_find(setting->tree, "output/air"), selection->air, error);
    int units = 0;
    hc_read_choice(hc_tree_find(setting->tree, "output/units"), "units", (const char *[]){"ppb", "mechanism", NULL},
                   &units, error);
    selection->in_ppb = units == 0;
    if (!is_true(budget))
        selection->budget = g_strdup(hc_yaml_text(budget, NULL, error));
    else if (output || !hc_is_built_in(budget))
        selection->budget = hc_table_beside(output, "budget");
    if (hc_selection_count(selection) == 0)
        hc_yaml_refuse(error, hc_yaml_find(setting->tree, "output"),
                       "the output would hold nothing; for no file, write `file: none`");
    return !*error;
}

void hc_selection_clear(struct hc_selection *selection)
{
    g_clear_pointer(&selection->species, g_array_unref);
    g_clear_pointer(&selection->means, g_array_unref);
    g_clear_pointer(&selection->air, g_array_unref);
    g_clear_pointer(&selection->budget, g_free);
}
