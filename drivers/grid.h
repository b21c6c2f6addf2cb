/* The commands on a grid. Each is a list of processes under the model's one loop. */
#ifndef DRIVERS_GRID_H
#define DRIVERS_GRID_H

#include "model/model.h"

extern const struct hc_command hc_run_command, hc_flow_command;

/* For a list of processes: the first declares each, and the second makes an array's items. */
#define HC_DECLARE_PROCESS(name) extern const struct hc_process hc_##name##_process;
#define HC_LIST_PROCESS(name) &hc_##name##_process,

#endif
