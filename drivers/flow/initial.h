/* The initial state. */
#ifndef DRIVERS_FLOW_INITIAL_H
#define DRIVERS_FLOW_INITIAL_H

#include "drivers/flow/simulation.h"

/* Collective, before any task. Fills the tiles from the file, if there is one, and the regions. Refuses a bad cell. */
bool hc_flow_fill(const struct hc_flow *flow, const struct hc_fields *fields, GError **error);

#endif
