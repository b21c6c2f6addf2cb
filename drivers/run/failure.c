/* How a run learns that a cell could not be solved, and what it says. */
#include "box/replay.h"
#include "drivers/run/run.h"
#include "runtime/job.h"

/* The last line of the message, to be freed. It changes the cell. */
static char *write_replay(const struct hc_run *run, struct hc_cells cell, double start, double seconds)
{
    struct hc_solver_options options = run->solving;
    if (run->composition.supplies.added_unit) {
        /* `hetchem box` will not know that input, so it gets the concentrations that the solver made with it. */
        double *ratios = cell.concentrations.data, *inputs = cell.inputs.data;
        for (int species = 0; species < run->composition.species; species++)
            ratios[species] *= inputs[0];
        cell.inputs.data = inputs + 1;
        options.inputs++;
        options.input_count--;
        options.concentration_unit = NULL;
    }
    g_autoptr(GError) error = NULL;
    g_autofree char *script = hc_replay_write(
        &(struct hc_replay){&run->recipe, run->mechanism, &options, &cell, 0, start, seconds}, NULL, &error);
    return script ? g_strdup_printf("To repeat this cell alone: sh %s", script) : g_strdup(error->message);
}

/* To be freed. */
static char *place_of(const struct hc_air *air, const int at[3])
{
    const struct hc_air_column column = hc_air_column(air, at[HC_X], at[HC_Y]);
    if (!air->box)
        return g_strdup_printf("latitude %.2f, longitude %.2f", column.latitude, column.longitude);
    return g_strdup_printf("%.4g km east, %.4g km north, %.0f m up", column.centre[HC_X] / 1e3,
                           column.centre[HC_Y] / 1e3, (at[HC_Z] + 0.5) * air->spacing[HC_Z]);
}

static void describe(struct hc_run *run, const struct hc_failed_cell *failed, GError **error)
{
    const double time = hc_run_time(run, failed->call), seconds = hc_run_time(run, failed->call + 1) - time;
    const struct hc_cells cell = hc_chemistry_cells(&run->simulation.chemistry, failed->fields, HC_DOUBLE, 1, 1);
    struct hc_error reason = {"it did not fail when it was solved again"};
    hc_solver_explain(run->solver, &cell, 0, run->setting.start + time, seconds, &reason);

    g_autofree char *replay = write_replay(run, cell, run->setting.start + time, seconds);
    g_autofree char *clock = hc_run_clock(run, time);
    g_autofree char *place = place_of(&run->air, failed->at);
    const int *at = failed->at;
    hc_fail(error, HC_FAILED, "cell x=%d y=%d z=%d (%s) cannot be solved in the step from %s: %s\n%s", at[HC_X],
            at[HC_Y], at[HC_Z], place, clock, reason.message, replay);
}

bool hc_run_check(struct hc_run *run, int64_t steps, GError **error)
{
    const struct hc_failed_cell *failed = hc_chemistry_wait(&run->simulation.chemistry, steps);
    /* Every step is checked, so any failures are of the same step. A task's failure comes before all. */
    const int64_t own = !hc_tasks_check(error) ? -1 : failed ? failed->order : INT64_MAX;
    int64_t first = own;
    hc_job_reduce(&first, 1, MPI_INT64_T, MPI_MIN);
    if (first == INT64_MAX)
        return true;
    if (failed && own == first && first >= 0)
        describe(run, failed, error);
    return hc_job_agree(error);
}
