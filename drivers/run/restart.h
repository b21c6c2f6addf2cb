/* What makes up the state of a `hetchem run`, for drivers/checkpoint/. Both calls are collective. */
#ifndef DRIVERS_RUN_RESTART_H
#define DRIVERS_RUN_RESTART_H

#include "drivers/checkpoint/checkpoint.h"
#include "drivers/run/run.h"

/* Once the simulation is filled. A restart moves the run to the checkpoint's time. */
bool hc_run_start_checkpoints(struct hc_run *run, struct hc_checkpoint *checkpoint, GError **error);

/* Saves the state after so many of this job's steps, which are all that have been submitted, unless one has failed. */
bool hc_run_save(struct hc_run *run, struct hc_checkpoint *checkpoint, int64_t steps, GError **error);

#endif
