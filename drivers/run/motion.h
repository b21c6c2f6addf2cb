/* Transport by the air's winds. */
#ifndef DRIVERS_RUN_MOTION_H
#define DRIVERS_RUN_MOTION_H

#include "atmosphere/air.h"
#include "codelets/advection.h"

/* Starts as {0}. */
struct hc_motion {
    struct hc_air *air;
    struct hc_advector *advector;
    double step;                  /* s */
    double sweeps;                /* of each cell in a step, on average */
    double steps_needed;          /* in a box of air, for a whole step */
    struct hc_interval *interval; /* with weather: what the winds need between the latest two records */
};

/* Collective, after hc_air_start, and hc_advector_start with the air's ends. Loads time 0, and refuses a step that is
 * too long for the winds. It may be called again for new tiles. */
bool hc_motion_start(struct hc_motion *motion, struct hc_air *air, struct hc_advector *advector, double step,
                     double duration, GError **error);
void hc_motion_stop(struct hc_motion *motion);

/* Collective. Loads that span and submits its transport, which leaves each cell with the air of the span's end. */
bool hc_motion_submit(struct hc_motion *motion, double time, double seconds, GError **error);

#endif
