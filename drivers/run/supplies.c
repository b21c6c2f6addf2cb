#define HC_LANES 1
#include "drivers/run/supplies.h"

#include "mechanisms/model/mechanism.h"

#define LOWEST_SUN (89.5 * G_PI / 180) /* the MCM's rate laws cannot take a sun below the horizon */

/* What the mechanism dialects call the state of the air and the sun, and names for a user's formulas. */
static const struct {
    const char *name;
    enum hc_supplied quantity;
} known_inputs[] = {
    {"AIR", HC_DENSITY},       {"M", HC_DENSITY},     {"C_M", HC_DENSITY},       {"NUMDEN", HC_DENSITY},
    {"TEMP", HC_TEMPERATURE},  {"H2O", HC_WATER},     {"C_H2O", HC_WATER},       {"CELL_X", HC_EAST},
    {"CELL_Y", HC_NORTH},      {"CELL_Z", HC_HEIGHT}, {"CELL_LAT", HC_LATITUDE}, {"CELL_LON", HC_LONGITUDE},
    {"SUNCOS", HC_COS_ZENITH}, {"zenith", HC_ZENITH},
};

/* -1 if the mechanism has nothing of that name. */
static int id_of(const struct hc_mechanism *mechanism, const char *name)
{
    int id;
    return hc_mechanism_find(mechanism, name, &id, NULL) == HC_OK ? id : -1;
}

static void add_listed(struct hc_supplies *supplies, enum hc_list list)
{
    char **names = hc_mechanism_list(supplies->mechanism, list);
    for (char **name = names; *name; name++) {
        const int id = id_of(supplies->mechanism, *name);
        if (id >= hc_mechanism_species_count(supplies->mechanism) &&
            !hc_recipe_gives(supplies->recipe, supplies->mechanism, id))
            g_hash_table_add(supplies->read, GINT_TO_POINTER(id));
    }
    hc_list_free(names);
}

static void add(struct hc_supplies *supplies, const char *name, struct hc_supply supply)
{
    if (supply.quantity == HC_DENSITY || supply.quantity == HC_WATER)
        supply.factor /= supplies->mechanism->molecules_per_unit;
    g_ptr_array_add(supplies->names, g_strdup(name));
    g_array_append_val(supplies->each, supply);
    supplies->timed = supplies->timed || supply.quantity >= HC_COS_ZENITH;
}

static bool claim(struct hc_supplies *supplies, const char *name)
{
    return g_hash_table_remove(supplies->read, GINT_TO_POINTER(id_of(supplies->mechanism, name)));
}

static bool add_if_read(struct hc_supplies *supplies, const char *name, enum hc_supplied quantity, double factor)
{
    const bool read = claim(supplies, name);
    if (read)
        add(supplies, name, (struct hc_supply){.quantity = quantity, .factor = factor});
    return read;
}

void hc_supplies_init(struct hc_supplies *supplies, struct hc_mechanism *mechanism, const struct hc_recipe *recipe)
{
    *supplies = (struct hc_supplies){.names = g_ptr_array_new_with_free_func(g_free),
                                     .each = g_array_new(FALSE, FALSE, sizeof(struct hc_supply)),
                                     .mechanism = mechanism,
                                     .recipe = recipe,
                                     .read = g_hash_table_new(NULL, NULL)};
    add_listed(supplies, HC_LIST_FIXED_SPECIES);
    add_listed(supplies, HC_LIST_INPUTS);
    for (size_t i = 0; i < G_N_ELEMENTS(known_inputs); i++) {
        if (known_inputs[i].quantity != HC_DENSITY && supplies->each->len == 0) {
            const char *unit = "air density";
            hc_model_add_input(mechanism, unit, HC_NOWHERE);
            add(supplies, unit, (struct hc_supply){.quantity = HC_DENSITY, .factor = 1});
            supplies->added_unit = true;
        }
        add_if_read(supplies, known_inputs[i].name, known_inputs[i].quantity, 1);
    }
    /* PRESS is in Pa in MUSICA's mechanisms, which count in mol m-3, and in hPa in GEOS-Chem's, which read NUMDEN. */
    if (mechanism->molecules_per_unit != 1)
        add_if_read(supplies, "PRESS", HC_PRESSURE, 1);
    else if (id_of(mechanism, "NUMDEN") >= 0)
        add_if_read(supplies, "PRESS", HC_PRESSURE, 0.01);
}

void hc_supplies_clear(struct hc_supplies *supplies)
{
    g_clear_pointer(&supplies->names, g_ptr_array_unref);
    g_clear_pointer(&supplies->each, g_array_unref);
    g_clear_pointer(&supplies->read, g_hash_table_unref);
}

bool hc_supplies_add_gas(struct hc_supplies *supplies, const char *name, double fraction)
{
    return add_if_read(supplies, name, HC_DENSITY, fraction);
}

struct lighting {
    struct hc_supplies *supplies;
    const struct hc_air *air;
    GPtrArray *fields;
};

static struct hc_supply read_light(const struct lighting *lighting, const char *name, const struct hc_yaml *value,
                                   GError **error)
{
    if (value->kind != HC_YAML_MAP) {
        double fit[3] = {0};
        hc_read_numbers(value, name, HC_NOT_NEGATIVE, 3, 3, fit, error);
        return (struct hc_supply){HC_CLEAR_SKY, fit[0], fit[1], fit[2], NULL};
    }
    const struct hc_keys keys =
        hc_keys_open(value, name, (const char *[]){"file", "variable", "units", "record", "scale", NULL}, error);
    struct hc_supply supply = {.quantity = HC_FROM_FILE, .factor = 1};
    hc_key_number(&keys, "scale", HC_NOT_NEGATIVE, &supply.factor);
    const struct hc_gridded_request request = {.variable = hc_yaml_text(hc_key(&keys, "variable"), name, error),
                                               .units = g_ascii_strcasecmp(name, "SUN") == 0 ? "1" : "s-1"};
    supply.field = hc_field_open(lighting->fields, lighting->air, value, request, HC_FIELD_INTERPOLATED, error);
    return supply;
}

static bool add_light(const struct hc_yaml *key, const struct hc_yaml *value, void *context, GError **error)
{
    const struct lighting *lighting = context;
    struct hc_supplies *supplies = lighting->supplies;
    const bool waits = claim(supplies, key->text);
    if (!waits && hc_is_built_in(value))
        return false;
    int id;
    struct hc_error cause;
    if (hc_mechanism_find(supplies->mechanism, key->text, &id, &cause) != HC_OK)
        return hc_yaml_refuse(error, key, "%s", cause.message);
    if (hc_recipe_gives(supplies->recipe, supplies->mechanism, id))
        return true;
    if (!waits && !g_str_has_prefix(key->text, "k("))
        return hc_yaml_refuse(error, key, "no rate waits for %.80s; `hetchem check` lists a mechanism's inputs",
                              key->text);
    add(supplies, key->text, read_light(lighting, key->text, value, error));
    return true;
}

void hc_supplies_add_photolysis(struct hc_supplies *supplies, struct hc_case *setting, const struct hc_air *air,
                                GPtrArray *fields, GError **error)
{
    hc_case_entries(setting, "photolysis", add_light, &(struct lighting){supplies, air, fields}, error);
}

double hc_supply_value(const struct hc_supply *supply, const struct hc_air_column *column,
                       const struct hc_air_cell *cell, double cos_zenith)
{
    if (supply->quantity == HC_ZENITH)
        return MIN(hc_acos(CLAMP(cos_zenith, 0, 1)), LOWEST_SUN);
    if (supply->quantity == HC_CLEAR_SKY) {
        const double exponent =
            cos_zenith > 0 ? supply->power * hc_log(cos_zenith) - supply->extinction / cos_zenith : -INFINITY;
        return exponent > -50 ? supply->factor * hc_exp(exponent) : 0; /* spares the solver subnormals */
    }
    const double quantities[] = {[HC_DENSITY] = cell->density,
                                 [HC_TEMPERATURE] = cell->temperature,
                                 [HC_PRESSURE] = cell->pressure,
                                 [HC_WATER] = cell->water * cell->density,
                                 [HC_HEIGHT] = cell->height,
                                 [HC_EAST] = column->centre[HC_X],
                                 [HC_NORTH] = column->centre[HC_Y],
                                 [HC_LATITUDE] = column->latitude,
                                 [HC_LONGITUDE] = column->longitude,
                                 [HC_COS_ZENITH] = cos_zenith,
                                 [HC_FROM_FILE] = 1};
    return supply->factor * quantities[supply->quantity];
}
