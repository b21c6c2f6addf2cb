#include "drivers/run/composition.h"

#include <math.h>

#include "mechanisms/model/mechanism.h"

#define PPB 1e-9
#define FASTEST_DEPOSITION 0.15 /* m s-1: above any gas's, and so a sign of cm s-1 */
enum { NAMES_SHOWN = 8 };

struct fitting {
    struct hc_composition *composition;
    struct hc_case *setting;
    const struct hc_air *air;
    struct hc_mechanism *mechanism;
    const struct hc_recipe *recipe;
    GPtrArray *fields;
    const struct hc_yaml **given; /* each species' entry in `initial` */
};

/* By the names of SAPRC-99 and RADM2, whose files declare no atoms. N2 is inert, and is left out of the budget. */
static double nitrogen_of(const struct hc_mechanism *mechanism, int index)
{
    static const char *const with_one[] = {"NO",   "NO2",  "NO3",     "HONO", "HNO3", "HNO4", "PAN", "PAN2",   "PBZN",
                                           "RNO3", "NPHE", "BZNO2_O", "XN",   "TPAN", "ONIT", "OLN", "MA_PAN", NULL};
    const struct hc_species *species = hc_state_species(mechanism, index);
    g_autofree char *name = mechanism->ignore_case ? g_ascii_strup(species->name, -1) : g_strdup(species->name);
    if (g_strv_contains(with_one, name) || g_str_equal(name, "N2O5"))
        return g_str_equal(name, "N2O5") ? 2 : 1;
    double count = 0;
    for (guint i = 0; species->atoms && i < species->atoms->len && !g_str_equal(name, "N2"); i++) {
        const struct hc_atom_count atom = g_array_index(species->atoms, struct hc_atom_count, i);
        count += g_ascii_strcasecmp(atom.atom, "N") == 0 ? atom.count : 0;
    }
    return count;
}

static double read_fraction(const struct hc_yaml *value, const char *name, GError **error)
{
    double ppb = 0;
    hc_read_measures(value, name, "ppb", HC_NOT_NEGATIVE, 1, &ppb, error);
    if (ppb > 1e9)
        hc_yaml_refuse(error, value, "%.80s is in ppb, and %g of them is more than all the air", name, ppb);
    return ppb * PPB;
}

static GArray *read_profile(const struct hc_yaml *map, const char *name, GError **error)
{
    hc_keys_open(map, name, (const char *[]){"heights", "values", NULL}, error);
    const struct hc_yaml *heights = hc_yaml_require(map, "heights", error);
    const struct hc_yaml *values = hc_yaml_require(map, "values", error);
    if (hc_item_count(heights) != hc_item_count(values) || !hc_item_count(heights))
        hc_yaml_refuse(error, map, "%.80s needs as many values as heights, and at least one", name);
    GArray *profile = g_array_new(FALSE, FALSE, sizeof(double));
    for (int i = 0; i < hc_item_count(heights) && !*error; i++) {
        double pair[2] = {0, read_fraction(hc_item(values, i), name, error)};
        hc_read_measures(hc_item(heights, i), "a height", "m", HC_NOT_NEGATIVE, 1, pair, error);
        if (i > 0 && pair[0] <= g_array_index(profile, double, profile->len - 2))
            hc_yaml_refuse(error, hc_item(heights, i), "the heights must ascend");
        g_array_append_vals(profile, pair, 2);
    }
    return profile;
}

double hc_start_profile_at(const GArray *profile, double height)
{
    const double *pair = (const double *)profile->data, *last = pair + profile->len - 2;
    while (pair < last && pair[2] <= height)
        pair += 2;
    if (pair == last || height <= pair[0])
        return pair[1];
    return pair[1] + (pair[3] - pair[1]) * ((height - pair[0]) / (pair[2] - pair[0]));
}

static struct hc_start read_start(const struct fitting *fitting, const char *name, const struct hc_yaml *map,
                                  GError **error)
{
    if (hc_yaml_find(map, "heights") || hc_yaml_find(map, "values"))
        return (struct hc_start){.profile = read_profile(map, name, error)};
    const struct hc_keys keys = hc_keys_open(
        map, name, (const char *[]){"file", "variable", "units", "record", "molar_mass", "heights", NULL}, error);
    const struct hc_gridded_request request = {.variable = hc_yaml_text(hc_key(&keys, "variable"), name, error),
                                               .units = "1",
                                               .molar_mass = hc_key_molar_mass(&keys)};
    return (struct hc_start){.field =
                                 hc_field_open(fitting->fields, fitting->air, map, request, HC_FIELD_AT_START, error)};
}

/* A gas that is not carried reaches the rates as a fraction of the air. */
static bool read_fixed_gas(struct fitting *fitting, const struct hc_yaml *key, const struct hc_yaml *value,
                           GError **error)
{
    const bool is_gas = hc_model_find_species(fitting->mechanism, key->text) >= 0 ||
                        g_strv_contains((const char *[]){"O2", "N2", "CH4", "H2", NULL}, key->text);
    const double fraction = read_fraction(value, key->text, error);
    if (!is_gas || (fraction == 0 && hc_is_built_in(value)))
        return false;
    int id;
    return hc_supplies_add_gas(&fitting->composition->supplies, key->text, fraction) ||
           (hc_mechanism_find(fitting->mechanism, key->text, &id, NULL) == HC_OK &&
            hc_recipe_gives(fitting->recipe, fitting->mechanism, id));
}

static bool read_initial(const struct hc_yaml *key, const struct hc_yaml *value, void *context, GError **error)
{
    struct fitting *fitting = context;
    if (hc_mechanism_species_index(fitting->mechanism, key->text) < 0 && !value->items &&
        read_fixed_gas(fitting, key, value, error))
        return true;
    const int species = hc_case_species(fitting->mechanism, key, error);
    if (species < 0 || hc_recipe_gives(fitting->recipe, fitting->mechanism, species))
        return species >= 0;
    if (fitting->given[species] && !hc_is_built_in(fitting->given[species]))
        return hc_yaml_refuse(error, key, "%.80s is given twice; keep one", key->text);
    fitting->given[species] = value;
    if (value->kind == HC_YAML_MAP)
        fitting->composition->starts[species] = read_start(fitting, key->text, value, error);
    else
        fitting->composition->background[species] = read_fraction(value, key->text, error);
    return true;
}

/* A species that the case does not give starts from the mechanism's own value, taken to hold on the ground. */
static void take_own_value(struct fitting *fitting, int species, GPtrArray *own_values, GError **error)
{
    struct hc_composition *composition = fitting->composition;
    const char *name = hc_mechanism_species_name(fitting->mechanism, species);
    const bool overridden = hc_recipe_gives(fitting->recipe, fitting->mechanism, species);
    if (overridden)
        composition->city[species] = 0;
    if (g_str_equal(name, "H2O") && !overridden) {
        composition->background[species] = fitting->setting->box.air.water / 2;
        composition->starts[species].is_water = fitting->setting->weather != NULL;
        return;
    }
    const double value = hc_mechanism_initial_value(fitting->mechanism, species);
    composition->background[species] =
        value * fitting->mechanism->molecules_per_unit / hc_analytic_ground_density(&fitting->setting->box);
    if (value != 0 && !overridden)
        g_ptr_array_add(own_values, (char *)name);
    if (!isfinite(composition->background[species]) || value < 0)
        hc_fail(error, HC_BAD_INPUT, "%s cannot start from %g; give it a value with --set", name, value);
}

static bool read_inflow(const struct hc_yaml *key, const struct hc_yaml *value, void *context, GError **error)
{
    const struct fitting *fitting = context;
    const int species = hc_case_species(fitting->mechanism, key, error);
    if (species >= 0)
        fitting->composition->inflow[species] = read_fraction(value, key->text, error);
    return species >= 0;
}

static void settle_inflow(struct fitting *fitting, GError **error)
{
    struct hc_composition *composition = fitting->composition;
    bool open = false;
    for (int end = 0; end < 6; end++)
        open = open || (!fitting->air->periodic[end / 2] && fitting->air->ends[end / 2][end % 2] == HC_OPEN);
    for (int species = 0; species < composition->species; species++) {
        const struct hc_start *start = &composition->starts[species];
        composition->inflow[species] =
            open && (start->field || start->profile) ? NAN : composition->background[species];
    }
    hc_case_entries(fitting->setting, "boundary", read_inflow, fitting, error);
    for (int species = 0; species < composition->species; species++)
        if (isnan(composition->inflow[species]))
            hc_yaml_refuse(error, fitting->given[species],
                           "air that flows in needs one value for this species; add `boundary: {%s: PPB}`",
                           hc_mechanism_species_name(fitting->mechanism, species));
}

static bool read_deposition(const struct hc_yaml *key, const struct hc_yaml *value, void *context, GError **error)
{
    const struct fitting *fitting = context;
    const int species = hc_case_species(fitting->mechanism, key, error);
    if (species < 0)
        return false;
    double *velocity = &fitting->composition->deposition[species];
    hc_read_measures(value, key->text, "m s-1", HC_NOT_NEGATIVE, 1, velocity, error);
    if (*velocity > FASTEST_DEPOSITION)
        hc_yaml_refuse(error, value, "no gas deposits at %g m s-1; if it is in cm s-1, write `%.80s: %g cm/s`",
                       *velocity, key->text, *velocity);
    return true;
}

static char *remark_on(const struct fitting *fitting, GPtrArray *own_values)
{
    bool emits = !hc_tree_find(fitting->setting->tree, "city/emits");
    for (int species = 0; species < fitting->composition->species; species++)
        emits = emits || fitting->composition->emission[species] > 0;
    GString *remark = g_string_new(emits ? "" : "the city emits none of this mechanism's species");
    for (guint i = 0; i < MIN(own_values->len, NAMES_SHOWN); i++)
        g_string_append_printf(remark, "%s%s%s", i == 0 && !emits ? "; " : "",
                               i ? ", " : "the case has no values, and so takes the mechanism's own, for ",
                               (char *)own_values->pdata[i]);
    if (own_values->len > NAMES_SHOWN)
        g_string_append_printf(remark, " and %u more", own_values->len - NAMES_SHOWN);
    return g_string_free(remark, remark->len == 0);
}

bool hc_composition_init(struct hc_composition *composition, struct hc_case *setting, const struct hc_air *air,
                         struct hc_mechanism *mechanism, const struct hc_recipe *recipe, GPtrArray *fields,
                         GError **error)
{
    const int count = hc_mechanism_species_count(mechanism);
    *composition = (struct hc_composition){.species = count,
                                           .background = g_new0(double, count),
                                           .city = g_new0(double, count),
                                           .starts = g_new0(struct hc_start, count),
                                           .inflow = g_new0(double, count),
                                           .emission = g_new0(double, count),
                                           .deposition = g_new0(double, count),
                                           .nitrogen = g_new0(double, count)};
    g_autofree const struct hc_yaml **given = g_new0(const struct hc_yaml *, count);
    struct fitting fitting = {composition, setting, air, mechanism, recipe, fields, given};
    hc_supplies_init(&composition->supplies, mechanism, recipe);
    hc_case_entries(setting, "initial", read_initial, &fitting, error);
    hc_supplies_add_photolysis(&composition->supplies, setting, air, fields, error);
    hc_case_species_values(setting, "city/excess", mechanism, "ppb", composition->city, error);
    hc_case_species_values(setting, "city/emits", mechanism, "mol s-1", composition->emission, error);
    hc_case_entries(setting, "deposition", read_deposition, &fitting, error);

    g_autoptr(GPtrArray) own_values = g_ptr_array_new();
    for (int species = 0; species < count && !*error; species++) {
        composition->nitrogen[species] = nitrogen_of(mechanism, species);
        composition->city[species] *= PPB;
        if (!given[species])
            take_own_value(&fitting, species, own_values, error);
    }
    settle_inflow(&fitting, error);
    composition->remark = remark_on(&fitting, own_values);
    return !*error;
}

void hc_composition_clear(struct hc_composition *composition)
{
    for (int species = 0; species < composition->species; species++)
        g_clear_pointer(&composition->starts[species].profile, g_array_unref);
    g_free(composition->background);
    g_free(composition->city);
    g_free(composition->starts);
    g_free(composition->inflow);
    g_free(composition->emission);
    g_free(composition->deposition);
    g_free(composition->nitrogen);
    g_free(composition->remark);
    hc_supplies_clear(&composition->supplies);
}
