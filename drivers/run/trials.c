#include "drivers/run/trials.h"

static const struct hc_tiles *start(void *context, GError **error)
{
    struct hc_run *run = context;
    return hc_run_start(run, error) ? run->simulation.tiles : NULL;
}

static int advance(void *context, int steps, GError **error)
{
    struct hc_run *run = context;
    const int64_t first = run->simulation.chemistry.submitted_calls, end = MIN(first + steps, run->steps);
    for (int64_t step = first; step < end && !*error; step++) {
        const double time = hc_run_time(run, step);
        if (hc_simulation_submit_step(&run->simulation, time, hc_run_time(run, step + 1) - time, error))
            hc_run_check(run, step, error);
    }
    if (!*error)
        hc_run_check(run, end, error);
    hc_tasks_wait();
    return (int)(end - first);
}

static void stop(void *context)
{
    struct hc_run *run = context;
    hc_simulation_destroy(&run->simulation);
    run->simulation = (struct hc_simulation){0};
}

bool hc_run_tune(struct hc_run *run, const struct hc_tuner *tuner, const char *path, GError **error)
{
    return hc_tune(tuner, &(struct hc_tunable){"run", true, start, advance, stop, run}, &run->session, path, error);
}
