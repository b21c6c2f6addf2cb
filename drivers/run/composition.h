/* A case's air in the terms of one mechanism: what each species starts from and emits, and what each cell supplies. */
#ifndef DRIVERS_RUN_COMPOSITION_H
#define DRIVERS_RUN_COMPOSITION_H

#include "drivers/box/recipe.h"
#include "drivers/run/atmosphere.h"
#include "runtime/error.h"

enum hc_quantity { HC_DENSITY, HC_TEMPERATURE, HC_PRESSURE, HC_WATER, HC_EAST, HC_NORTH, HC_HEIGHT };

/* An input of the solver is a quantity of its cell times a factor. */
struct hc_supply {
    enum hc_quantity quantity;
    double factor;
};

struct hc_composition {
    int species;
    double *background, *city; /* mol mol-1 */
    double *emission;          /* mol s-1 */
    double *nitrogen;          /* atoms */
    char *remark;              /* NULL, or what the user should know of how the case fits the mechanism */

    /* The first input is the air's density, of which mixing ratios are multiples. */
    GPtrArray *input_names;
    GArray *supplies;
    bool added_unit; /* the mechanism did not have that first one */
};

/* What the recipe gives overrides the case. The mechanism gains an input for the air's density if it reads none. */
bool hc_composition_init(struct hc_composition *composition, const struct hc_case *setting,
                         struct hc_mechanism *mechanism, const struct hc_recipe *recipe, GError **error);
void hc_composition_clear(struct hc_composition *composition);

double hc_supply_value(struct hc_supply supply, const struct hc_layer *layer, const double centre[3]);

/* The variable species, as ints, that a comma-separated list names, each once; "all" is all of them. */
GArray *hc_parse_species(const struct hc_mechanism *mechanism, const char *option, const char *list, GError **error);

#endif
