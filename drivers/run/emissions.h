/* A case's sources, but for a box's city: fields from files, even fluxes, and points. */
#ifndef DRIVERS_RUN_EMISSIONS_H
#define DRIVERS_RUN_EMISSIONS_H

#include "codelets/column/column.h"
#include "drivers/run/composition.h"

enum { HC_HOURS = 24 };

/* The hours' worth of the mean rate that have been emitted by each hour of the day. */
struct hc_daily_profile {
    double sums[HC_HOURS + 1];
};

/* Of one species. */
struct hc_source {
    int species;
    double rate;                            /* mol s-1 at a point; over an area, mol m-2 s-1 or the field's factor */
    const struct hc_daily_profile *profile; /* or NULL */
    double heights[2];                      /* m above the ground, between which it is spread evenly */
    struct hc_field *field;                 /* mol s-1 into each cell, or NULL */
    int column[2];                          /* of a point */
};

struct hc_emissions {
    const struct hc_case *setting;
    const struct hc_air *air;
    GArray *areas, *points; /* struct hc_source; the points are sorted by y and then by x */
    GHashTable *profiles;   /* by name */
    GPtrArray *remarks;
};

/* With weather, the composition's city becomes points too. Clear them even after an error. */
bool hc_emissions_read(struct hc_emissions *emissions, struct hc_case *setting, const struct hc_air *air,
                       const struct hc_composition *composition, GPtrArray *fields, GError **error);
void hc_emissions_clear(struct hc_emissions *emissions);
void hc_emissions_digest(const struct hc_emissions *emissions, GChecksum *digest);

/* One tile's step of the column codelet. */
struct hc_emitting {
    const struct hc_tile *tile;
    const struct hc_air_view *view;
    struct hc_column_step step;
    const int *slots; /* by species */
    double from, to;  /* s since the run's start */
    double *ground;   /* mol, by key: zeros on entry */
    GArray *releases; /* of HC_RELEASE_ITEMS doubles each: empty on entry */
};

/* Fills in the ground and the releases. */
bool hc_emissions_gather(const struct hc_emissions *emissions, const struct hc_emitting *emitting, GError **error);

#endif
