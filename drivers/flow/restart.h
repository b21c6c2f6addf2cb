/* What makes up the state of a `hetchem flow`, for drivers/checkpoint/. Both calls are collective. */
#ifndef DRIVERS_FLOW_RESTART_H
#define DRIVERS_FLOW_RESTART_H

#include "drivers/checkpoint/checkpoint.h"
#include "drivers/flow/summary.h"

/* What the time loop remembers. */
struct hc_flow_history {
    struct hc_flow_log log;
    double recorded_at, measured_at; /* the last times that `every` asked for; negative before the first */
};

/* Once the flow has its initial state and totals. A restart moves both to the checkpoint's time. */
bool hc_flow_start_checkpoints(struct hc_flow *flow, struct hc_flow_history *history, struct hc_checkpoint *checkpoint,
                               GError **error);

bool hc_flow_save(const struct hc_flow *flow, const struct hc_flow_history *history, struct hc_checkpoint *checkpoint,
                  struct hc_output *output, GError **error);

#endif
