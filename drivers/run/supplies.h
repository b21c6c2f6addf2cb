/* What each cell supplies to a mechanism's rates: the state of its air, its place, and its sunlight. */
#ifndef DRIVERS_RUN_SUPPLIES_H
#define DRIVERS_RUN_SUPPLIES_H

#include "drivers/run/case_species.h"
#include "drivers/run/fields.h"

enum hc_supplied {
    HC_DENSITY,
    HC_TEMPERATURE,
    HC_PRESSURE,
    HC_WATER,
    HC_HEIGHT,
    HC_EAST, /* from here on, a column has one value */
    HC_NORTH,
    HC_LATITUDE,
    HC_LONGITUDE,
    HC_COS_ZENITH, /* from here on, they follow the time in any air */
    HC_ZENITH,
    HC_CLEAR_SKY,
    HC_FROM_FILE /* 1, for the field's values to multiply */
};

/* An input of the solver is a quantity of its cell times a factor. */
struct hc_supply {
    enum hc_supplied quantity;
    double factor;
    double power, extinction; /* a clear sky gives mu^power exp(-extinction / mu), with mu the zenith angle's cosine */
    struct hc_field *field;
};

struct hc_supplies {
    /* The first is the air's density, of which mixing ratios are multiples. */
    GPtrArray *names;
    GArray *each;
    bool added_unit; /* the mechanism did not have that first one */
    bool timed;      /* some follow the time */

    struct hc_mechanism *mechanism;
    const struct hc_recipe *recipe;
    GHashTable *read; /* the ids of what rates read and nothing supplies yet */
};

/* Starts with the air and the place. What the recipe gives is never supplied. The mechanism gains an input for the
 * air's density if it reads none. */
void hc_supplies_init(struct hc_supplies *supplies, struct hc_mechanism *mechanism, const struct hc_recipe *recipe);
void hc_supplies_clear(struct hc_supplies *supplies);

/* Supplies a gas that the run does not carry, as a fraction of the air. False if no rate waits for it. */
bool hc_supplies_add_gas(struct hc_supplies *supplies, const char *name, double fraction);
void hc_supplies_add_photolysis(struct hc_supplies *supplies, struct hc_case *setting, const struct hc_air *air,
                                GPtrArray *fields, GError **error);

double hc_supply_value(const struct hc_supply *supply, const struct hc_air_column *column,
                       const struct hc_air_cell *cell, double cos_zenith);

static inline const struct hc_supply *hc_supply_at(const struct hc_supplies *supplies, int index)
{
    return &g_array_index(supplies->each, struct hc_supply, index);
}

#endif
