/* A case's fields on this rank's tiles, and the tasks of one step. */
#ifndef DRIVERS_RUN_SIMULATION_H
#define DRIVERS_RUN_SIMULATION_H

#include "drivers/run/columns.h"
#include "drivers/run/motion.h"
#include "drivers/session.h"

struct hc_simulation {
    /* Given: */
    const struct hc_case *setting;
    struct hc_air *air;
    const struct hc_composition *composition;
    const struct hc_emissions *emissions;
    const GPtrArray *files; /* struct hc_field */
    const GArray *ppb;      /* the species that move by PPB */
    int means;              /* fields that are kept for them */

    struct hc_tiles *tiles;
    struct hc_advector advector;
    struct hc_motion motion;
    struct hc_columns columns;
    struct hc_chemistry chemistry;
    struct hc_balance balance;
};

/* The state's field for the air's density in the mechanism's units. */
static inline int hc_simulation_density_field(const struct hc_simulation *simulation)
{
    return simulation->chemistry.carried_fields + HC_INPUT_FIELDS;
}

static inline int hc_simulation_mean_field(const struct hc_simulation *simulation, int mean)
{
    return hc_simulation_density_field(simulation) + simulation->chemistry.inputs + mean;
}

/* Collective. Makes the tiles and their arrays, and refuses a grid that memory cannot hold with that many spare fields.
 */
bool hc_simulation_create(struct hc_simulation *simulation, const struct hc_session *session, struct hc_solver *solver,
                          enum hc_precision precision, int spare_fields, GError **error);
void hc_simulation_destroy(struct hc_simulation *simulation);

/* Collective. Gives the fields and winds their first values, and refuses files that will not serve the whole run. */
bool hc_simulation_fill(struct hc_simulation *simulation, GError **error);

/* Collective, between steps, once all but the last one submitted have ended. Moves tiles if that pays. */
void hc_simulation_balance(struct hc_simulation *simulation, int64_t steps_left);

/* Collective. Submits transport, the columns and chemistry. time is in s since the case's start. */
bool hc_simulation_submit_step(struct hc_simulation *simulation, double time, double seconds, GError **error);

#endif
