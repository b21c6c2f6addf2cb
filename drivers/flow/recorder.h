/* The netCDF output of a flow. Both calls are collective. */
#ifndef DRIVERS_FLOW_RECORDER_H
#define DRIVERS_FLOW_RECORDER_H

#include "drivers/flow/simulation.h"
#include "io/output.h"

struct hc_output *hc_flow_open_output(const struct hc_flow *flow, const char *path, GError **error);
bool hc_flow_record(const struct hc_flow *flow, struct hc_output *output, GError **error);

#endif
