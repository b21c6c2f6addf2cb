/* When to write a checkpoint and when to stop: by the case's time, by the clock, or on a signal to any one rank. */
#ifndef MODEL_SCHEDULE_H
#define MODEL_SCHEDULE_H

#include <stdbool.h>

#include <glib.h>
#include <mpi.h>

/* One that has not been started is never due. */
struct hc_schedule {
    double every;      /* of the case's time; 0 for no interval */
    double wall_limit; /* s; 0 for none */

    const char *stopped_by; /* NULL, "SIGTERM" or "wall-limit" */
    double write_seconds;   /* what a checkpoint takes: the caller's guess, and then its measure */

    gint64 started, voted; /* g_get_monotonic_time; the caller moves voted on by the time of a checkpoint */
    double step_seconds;   /* the longest so far */
    int ballot;
    bool voting;
    MPI_Request request;
};

/* Times within this factor of each other differ only by rounding. */
#define HC_TIME_SLACK (1 + 1e-12)

/* Whether a step reaches or passes a multiple of every, but for rounding. No step does if that is 0. */
bool hc_passes_multiple(double before, double now, double every);

/* SIGUSR1 and SIGTERM are only noted, from before it is known whether the run has a checkpoint. Where it has none, the
 * release lets SIGTERM end the process, at once if one has come. */
void hc_signals_hold(void);
void hc_signals_release(void);

/* Those signals now count, and so do any that were held. The wall limit counts from started. */
void hc_schedule_start(struct hc_schedule *schedule, gint64 started);
void hc_schedule_stop(struct hc_schedule *schedule);

/* Both are collective, once a step and in this order. The vote does not wait, and the count waits only for every rank
 * to have voted. It says whether a checkpoint is due after the step from before to now, and sets stopped_by. */
void hc_schedule_vote(struct hc_schedule *schedule);
bool hc_schedule_count(struct hc_schedule *schedule, double before, double now);

#endif
