#include "drivers/run/composition.h"

#include <math.h>
#include <string.h>

#include "drivers/options.h"
#include "mechanisms/model/mechanism.h"
#include "mechanisms/readers/musica_reader.h"

#define PPB 1e-9
enum { NAMES_SHOWN = 8 };

/* What the mechanism dialects call the state of the air, and the cell's place in m. */
static const struct {
    const char *name;
    enum hc_quantity quantity;
} known_inputs[] = {
    {"AIR", HC_DENSITY}, {"M", HC_DENSITY},   {"C_M", HC_DENSITY}, {"NUMDEN", HC_DENSITY}, {"TEMP", HC_TEMPERATURE},
    {"H2O", HC_WATER},   {"C_H2O", HC_WATER}, {"CELL_X", HC_EAST}, {"CELL_Y", HC_NORTH},   {"CELL_Z", HC_HEIGHT},
};

struct fitting {
    struct hc_composition *composition;
    const struct hc_case *setting;
    struct hc_mechanism *mechanism;
    const struct hc_recipe *recipe;
    GHashTable *read; /* the ids of what rates read */
};

/* -1 if the mechanism has nothing of that name. */
static int id_of(const struct hc_mechanism *mechanism, const char *name)
{
    int id;
    return hc_mechanism_find(mechanism, name, &id, NULL) == HC_OK ? id : -1;
}

static bool overridden(const struct fitting *fitting, int id)
{
    return hc_recipe_gives(fitting->recipe, fitting->mechanism, id);
}

static void add_listed(const struct hc_mechanism *mechanism, enum hc_list list, GHashTable *ids)
{
    char **names = hc_mechanism_list(mechanism, list);
    for (char **name = names; *name; name++)
        g_hash_table_add(ids, GINT_TO_POINTER(id_of(mechanism, *name)));
    hc_list_free(names);
}

static void supply(struct fitting *fitting, const char *name, enum hc_quantity quantity, double factor)
{
    if (quantity == HC_DENSITY || quantity == HC_WATER)
        factor /= fitting->mechanism->molecules_per_unit;
    g_ptr_array_add(fitting->composition->input_names, g_strdup(name));
    g_array_append_vals(fitting->composition->supplies, &(struct hc_supply){quantity, factor}, 1);
}

static void supply_if_read(struct fitting *fitting, const char *name, enum hc_quantity quantity, double factor)
{
    const int id = id_of(fitting->mechanism, name);
    if (id >= fitting->composition->species && g_hash_table_contains(fitting->read, GINT_TO_POINTER(id)) &&
        !overridden(fitting, id))
        supply(fitting, name, quantity, factor);
}

static void supply_inputs(struct fitting *fitting)
{
    for (size_t i = 0; i < G_N_ELEMENTS(known_inputs); i++) {
        if (known_inputs[i].quantity != HC_DENSITY && fitting->composition->supplies->len == 0) {
            const char *unit = "air density";
            hc_model_add_input(fitting->mechanism, unit, HC_NOWHERE);
            supply(fitting, unit, HC_DENSITY, 1);
            fitting->composition->added_unit = true;
        }
        supply_if_read(fitting, known_inputs[i].name, known_inputs[i].quantity, 1);
    }
    /* PRESS is in Pa in MUSICA's mechanisms, which count in mol m-3, and in hPa in GEOS-Chem's, which read NUMDEN. */
    if (fitting->mechanism->molecules_per_unit == HC_MOLECULES_PER_MOLE_M3)
        supply_if_read(fitting, "PRESS", HC_PRESSURE, 1);
    else if (id_of(fitting->mechanism, "NUMDEN") >= 0)
        supply_if_read(fitting, "PRESS", HC_PRESSURE, 0.01);
    for (const struct hc_case_species *given = fitting->setting->species; given->name; given++)
        if (given->background > 0)
            supply_if_read(fitting, given->name, HC_DENSITY, given->background * PPB);
}

static double declared_nitrogen(const struct hc_species *species)
{
    double count = 0;
    for (guint i = 0; species->atoms && i < species->atoms->len; i++) {
        const struct hc_atom_count atom = g_array_index(species->atoms, struct hc_atom_count, i);
        count += g_ascii_strcasecmp(atom.atom, "N") == 0 ? atom.count : 0;
    }
    return count;
}

static const struct hc_case_species *given_for(const struct fitting *fitting, int species)
{
    const char *name = hc_mechanism_species_name(fitting->mechanism, species);
    for (const struct hc_case_species *given = fitting->setting->species; given->name; given++)
        if ((fitting->mechanism->ignore_case ? g_ascii_strcasecmp : strcmp)(given->name, name) == 0)
            return given;
    return NULL;
}

/* A species that the case does not give starts from the mechanism's own value, taken to hold on the ground. */
static bool fit_species(struct fitting *fitting, int species, GPtrArray *own_values, GError **error)
{
    struct hc_composition *composition = fitting->composition;
    const struct hc_case_species *given = given_for(fitting, species);
    const char *name = hc_mechanism_species_name(fitting->mechanism, species);
    const double atoms = declared_nitrogen(hc_state_species(fitting->mechanism, species));
    composition->nitrogen[species] = given && (given->nitrogen || g_str_equal(name, "N2")) ? given->nitrogen : atoms;
    composition->emission[species] = given ? given->emission : 0;
    if (given && !overridden(fitting, species)) {
        composition->background[species] = given->background * PPB;
        composition->city[species] = given->city * PPB;
        return true;
    }
    if (g_str_equal(name, "H2O") && !overridden(fitting, species)) {
        composition->background[species] = fitting->setting->air.water / 2;
        return true;
    }
    const double value = hc_mechanism_initial_value(fitting->mechanism, species);
    composition->background[species] =
        value * fitting->mechanism->molecules_per_unit / hc_case_ground_density(fitting->setting);
    if (value != 0 && !overridden(fitting, species))
        g_ptr_array_add(own_values, (char *)name);
    return (isfinite(composition->background[species]) && value >= 0) ||
           hc_fail(error, HC_BAD_INPUT, "%s cannot start from %g; give it a value with --set", name, value);
}

static char *remark_on(const struct hc_composition *composition, GPtrArray *own_values)
{
    bool emits = false;
    for (int species = 0; species < composition->species; species++)
        emits = emits || composition->emission[species] > 0;
    GString *remark = g_string_new(emits ? "" : "the city emits none of this mechanism's species");
    for (guint i = 0; i < MIN(own_values->len, NAMES_SHOWN); i++)
        g_string_append_printf(remark, "%s%s%s", i == 0 && !emits ? "; " : "",
                               i ? ", " : "the case has no values, and so takes the mechanism's own, for ",
                               (char *)own_values->pdata[i]);
    if (own_values->len > NAMES_SHOWN)
        g_string_append_printf(remark, " and %u more", own_values->len - NAMES_SHOWN);
    return g_string_free(remark, remark->len == 0);
}

bool hc_composition_init(struct hc_composition *composition, const struct hc_case *setting,
                         struct hc_mechanism *mechanism, const struct hc_recipe *recipe, GError **error)
{
    const int species = hc_mechanism_species_count(mechanism);
    *composition = (struct hc_composition){.species = species,
                                           .background = g_new0(double, species),
                                           .city = g_new0(double, species),
                                           .emission = g_new0(double, species),
                                           .nitrogen = g_new0(double, species),
                                           .input_names = g_ptr_array_new_with_free_func(g_free),
                                           .supplies = g_array_new(FALSE, FALSE, sizeof(struct hc_supply))};
    g_autoptr(GHashTable) read = g_hash_table_new(NULL, NULL);

    struct fitting fitting = {composition, setting, mechanism, recipe, read};
    add_listed(mechanism, HC_LIST_FIXED_SPECIES, read);
    add_listed(mechanism, HC_LIST_INPUTS, read);

    g_autoptr(GPtrArray) own_values = g_ptr_array_new();
    for (int i = 0; i < species; i++)
        if (!fit_species(&fitting, i, own_values, error))
            return false;
    composition->remark = remark_on(composition, own_values);
    supply_inputs(&fitting);
    return true;
}

void hc_composition_clear(struct hc_composition *composition)
{
    g_free(composition->background);
    g_free(composition->city);
    g_free(composition->emission);
    g_free(composition->nitrogen);
    g_free(composition->remark);
    g_clear_pointer(&composition->input_names, g_ptr_array_unref);
    g_clear_pointer(&composition->supplies, g_array_unref);
}

double hc_supply_value(struct hc_supply supply, const struct hc_layer *layer, const double centre[3])
{
    const double quantities[] = {[HC_DENSITY] = layer->density,   [HC_TEMPERATURE] = layer->temperature,
                                 [HC_PRESSURE] = layer->pressure, [HC_WATER] = layer->water * layer->density,
                                 [HC_EAST] = centre[0],           [HC_NORTH] = centre[1],
                                 [HC_HEIGHT] = centre[2]};
    return supply.factor * quantities[supply.quantity];
}

GArray *hc_parse_species(const struct hc_mechanism *mechanism, const char *option, const char *list, GError **error)
{
    const int count = hc_mechanism_species_count(mechanism);
    const bool all = g_str_equal(list, "all");
    g_autoptr(GArray) chosen = g_array_new(FALSE, FALSE, sizeof(int));
    g_autofree bool *seen = g_new0(bool, count);
    g_auto(GStrv) names = g_strsplit(*list ? list : ",", ",", -1);
    for (int i = 0; all ? i < count : names[i] != NULL; i++) {
        int species = i;
        struct hc_error cause;
        if (!all && hc_mechanism_find(mechanism, g_strstrip(names[i]), &species, &cause) != HC_OK) {
            hc_fail(error, HC_BAD_INPUT, "%s: %s", option, cause.message);
            return NULL;
        }
        if (species >= count) {
            hc_fail(error, HC_BAD_INPUT, "%s: %s is not one of the species that the run carries", option, names[i]);
            return NULL;
        }
        if (!seen[species])
            g_array_append_val(chosen, species);
        seen[species] = true;
    }
    return g_steal_pointer(&chosen);
}
