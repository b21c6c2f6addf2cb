/* The steps of `hetchem flow`, lent to `hetchem tune`. */
#ifndef DRIVERS_FLOW_TRIALS_H
#define DRIVERS_FLOW_TRIALS_H

#include "drivers/flow/simulation.h"
#include "drivers/tune/tune.h"

/* Collective, for a flow that has not been started. fields may be NULL. */
bool hc_flow_tune(const struct hc_flow *flow, const struct hc_fields *fields, struct hc_session *session,
                  const struct hc_tuner *tuner, const char *path, GError **error);

#endif
