/* Chemistry among the species that the gas carries. It releases no heat. Both calls are collective. */
#ifndef DRIVERS_FLOW_REACTION_H
#define DRIVERS_FLOW_REACTION_H

#include "drivers/flow/simulation.h"

bool hc_flow_start_reactions(struct hc_flow *flow, GError **error);

/* From the flow's time on, at the gas's present temperature and density. */
bool hc_flow_react(struct hc_flow *flow, double seconds, GError **error);

#endif
