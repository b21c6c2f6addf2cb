/* One timed trial of a command's steps under one tuning. */
#ifndef DRIVERS_TUNE_TRIAL_H
#define DRIVERS_TUNE_TRIAL_H

#include "drivers/tune/tuning.h"

/* What a command lends to be tuned. The calls are collective, and return alike on every rank. */
struct hc_tunable {
    const char *command;
    bool whole_columns;
    /* Starts the workers as the session says, and lays out the case's initial state. NULL on an error. */
    const struct hc_tiles *(*start)(void *context, GError **error);
    /* Takes about so many more steps, fewer if the case ends, and waits for them. Returns how many it took. */
    int (*advance)(void *context, int steps, GError **error);
    /* Frees what start made, but for the workers. It also follows a start that failed. */
    void (*stop)(void *context);
    void *context;
};

struct hc_trial {
    struct hc_tuning tuning; /* the trial fills in a scheduler and a tile that are left open */
    int steps;               /* to time; if 0, the trial chooses */

    double step_seconds;
    int tiles;
    int workers[HC_WORKER_KINDS]; /* the most on any rank: cores, or devices */
};

/* Collective. */
bool hc_trial_run(struct hc_trial *trial, const struct hc_tunable *tunable, struct hc_session *session, GError **error);

/* How many tiles a size makes along an axis of so many cells. */
int hc_tiles_along(int cells, int size);

#endif
