/* A case's fields on this rank's tiles, and the tasks of one step. */
#ifndef DRIVERS_RUN_SIMULATION_H
#define DRIVERS_RUN_SIMULATION_H

#include "codelets/chemistry.h"
#include "drivers/run/air.h"
#include "drivers/run/composition.h"
#include "drivers/session.h"

struct hc_simulation {
    const struct hc_case *setting;
    const struct hc_composition *composition;
    struct hc_air *air;
    struct hc_tiles *tiles;
    struct hc_advector advector;
    struct hc_chemistry chemistry;
    struct hc_balance balance;
};

/* Collective. Makes the tiles and their arrays, and refuses a grid that memory cannot hold with that many spare fields.
 * ppb lists the species that move by PPB. */
bool hc_simulation_create(struct hc_simulation *simulation, const struct hc_session *session,
                          const struct hc_case *setting, struct hc_air *air, const struct hc_composition *composition,
                          struct hc_solver *solver, enum hc_precision precision, const GArray *ppb, int spare_fields,
                          GError **error);
void hc_simulation_destroy(struct hc_simulation *simulation);

/* Collective. Gives the fields and winds their first values, and finds the step that the winds allow. */
bool hc_simulation_fill(struct hc_simulation *simulation, GError **error);

/* Collective, between steps, once all but the last one submitted have ended. Moves tiles if that pays. */
void hc_simulation_balance(struct hc_simulation *simulation, int64_t steps_left);

/* Collective. Submits transport, then emission and chemistry. time is in s since the case's start. */
bool hc_simulation_submit_step(struct hc_simulation *simulation, double time, double seconds, GError **error);

#endif
