/* The search of `hetchem tune`, for any command that lends its steps. */
#ifndef DRIVERS_TUNE_TUNE_H
#define DRIVERS_TUNE_TUNE_H

#include "drivers/tune/trial.h"

/* Starts as {0}. */
struct hc_tuner {
    int repeats, steps;
    char *schedulers; /* to be freed */
};

/* --repeats, --trial-steps and --schedulers. */
void hc_tuner_add_options(struct hc_tuner *tuner, GOptionContext *context);

/* Collective, with no workers running. Prints the table and saves the winner. A NULL path takes the default. */
bool hc_tune(const struct hc_tuner *tuner, const struct hc_tunable *tunable, struct hc_session *session,
             const char *path, GError **error);

/* `hetchem run` and `hetchem flow`, which make trials in place of the run if tuner is not NULL. */
int hc_run_or_tune(int argc, char **argv, struct hc_tuner *tuner);
int hc_flow_or_tune(int argc, char **argv, struct hc_tuner *tuner);

#endif
