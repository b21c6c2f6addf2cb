/* A case's air in the terms of one mechanism: what each species starts from, flows in with and loses to the ground. */
#ifndef DRIVERS_RUN_COMPOSITION_H
#define DRIVERS_RUN_COMPOSITION_H

#include "drivers/run/supplies.h"

/* A start that is not the same everywhere. */
struct hc_start {
    struct hc_field *field; /* in mol mol-1 */
    GArray *profile;        /* double: a height in m and its mol mol-1, and so on upwards */
    bool is_water;          /* the air's own */
};

/* The arrays have an item for each species. */
struct hc_composition {
    int species;
    double *background, *city; /* mol mol-1 at the start, and the city's excess */
    struct hc_start *starts;   /* in place of the background, unless all zeros */
    double *inflow;            /* mol mol-1 */
    double *emission;          /* mol s-1 from the city */
    double *deposition;        /* m s-1 */
    double *nitrogen;          /* atoms */
    char *remark;              /* NULL, or what the user should know of how the case fits the mechanism */
    struct hc_supplies supplies;
};

/* What the recipe gives overrides the case. Fields from files join the list. */
bool hc_composition_init(struct hc_composition *composition, struct hc_case *setting, const struct hc_air *air,
                         struct hc_mechanism *mechanism, const struct hc_recipe *recipe, GPtrArray *fields,
                         GError **error);
void hc_composition_clear(struct hc_composition *composition);

/* Linear between its heights, and constant beyond them. */
double hc_start_profile_at(const GArray *profile, double height);

#endif
