/* One `hetchem run`: what the command line asks for, and what is made from it. */
#ifndef DRIVERS_RUN_RUN_H
#define DRIVERS_RUN_RUN_H

#include "drivers/progress.h"
#include "drivers/run/recorder.h"
#include "drivers/run/stations.h"

struct hc_run {
    struct hc_session session;
    const char *case_path; /* or NULL */
    struct hc_case setting;
    double given_step; /* the case's, which may be longer than the duration */
    struct hc_solver_options solving;
    struct hc_recipe recipe;

    struct hc_air air;
    struct hc_mechanism *mechanism;
    GPtrArray *fields; /* struct hc_field */
    struct hc_composition composition;
    struct hc_emissions emissions;
    struct hc_selection selection;
    GArray *ppb; /* int: species */
    struct hc_solver *solver;
    struct hc_simulation simulation;
    struct hc_recorder recorder;
    struct hc_stations stations;
    struct hc_progress progress;
    int64_t steps;        /* that this job takes */
    int64_t steps_before; /* of a restart: the whole steps, and the seconds, that its checkpoint had done */
    double time_before;
    double loop_seconds; /* on the clock, from the first step's submission to the last one's end */
};

/* After so many of this job's steps, in s since the case's start. The first and the last may be short ones. */
static inline double hc_run_time(const struct hc_run *run, int64_t steps)
{
    if (steps == 0)
        return run->time_before;
    return steps < run->steps ? (double)(run->steps_before + steps) * run->setting.step : run->setting.duration;
}

/* "11:20:00", "day 2 03:00:00" or, with weather, a date; for a time since the start. To be freed. */
char *hc_run_clock(const struct hc_run *run, double time);

/* Collective. Waits for the first so many steps. If a cell or a task failed in them on any rank, every rank gets the
 * error: for the same cell, however the grid was shared. */
bool hc_run_check(struct hc_run *run, int64_t steps, GError **error);

/* Collective, after the last step. Prints the summary, and writes the budgets and --report. */
bool hc_run_summarise(struct hc_run *run, GError **error);

#endif
