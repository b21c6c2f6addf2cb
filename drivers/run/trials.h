/* The steps of `hetchem run`, lent to `hetchem tune`. Both calls are collective, once the run has its solver. */
#ifndef DRIVERS_RUN_TRIALS_H
#define DRIVERS_RUN_TRIALS_H

#include "drivers/run/run.h"
#include "drivers/tune/tune.h"

/* Starts the workers and lays out the initial state, for a run or a trial. */
bool hc_run_start(struct hc_run *run, GError **error);

bool hc_run_tune(struct hc_run *run, const struct hc_tuner *tuner, const char *path, GError **error);

#endif
