/* hetchem run: chemistry and transport on a grid. */
#include "base/solver_options.h"
#include "drivers/commands.h"
#include "drivers/run/case_flags.h"
#include "drivers/run/restart.h"
#include "drivers/run/setup.h"
#include "drivers/run/trials.h"
#include "formats/dates.h"
#include "runtime/job.h"

/* The flags' recipe is only for the help: the case takes them, and makes its own. */
static GOptionContext *options_for(struct hc_run *run, struct hc_recipe *of_flags, gboolean *print_case)
{
    const GOptionEntry entries[] = {
        {"print-case", 0, 0, G_OPTION_ARG_NONE, print_case, "Print the case as it would run, and stop", NULL},
        {0},
    };
    GOptionContext *context = g_option_context_new("[CASE.yaml] - run chemistry and transport on a grid");
    g_option_context_set_summary(context, "By default the case is a city's plume in 64x64x64 cells, and the output is "
                                          "hetchem.nc. Options override the case.");
    hc_case_add_options(context);
    g_option_context_add_main_entries(context, entries, NULL);
    g_option_context_add_group(context,
                               hc_option_group("mechanism", "Mechanism Options:",
                                               (struct hc_option_set[]){{NULL, hc_recipe_options, of_flags}, {0}}));
    hc_session_add_grid_options(&run->session, context);
    g_option_context_add_group(
        context, hc_option_group("solver", "Solver Options:",
                                 (struct hc_option_set[]){{NULL, hc_solver_option_table, &run->solving}, {0}}));
    return context;
}

bool hc_run_start(struct hc_run *run, GError **error)
{
    g_autofree char *label = g_strdup_printf("run %s %s %s %d", run->setting.mechanism, hc_solver_kernel(run->solver),
                                             run->solving.method ? run->solving.method : "", run->solving.precision);
    const int copies = run->session.output ? hc_recorder_fields(&run->selection, run->composition.species) : 0;
    run->simulation = (struct hc_simulation){&run->setting,
                                             &run->air,
                                             &run->composition,
                                             &run->emissions,
                                             run->fields,
                                             run->ppb,
                                             .means = (int)run->selection.means->len};
    run->recorder = (struct hc_recorder){&run->simulation, .selection = &run->selection};
    return hc_session_start_workers(&run->session, label, error) &&
           hc_simulation_create(&run->simulation, &run->session, run->solver, run->solving.precision, copies, error) &&
           hc_simulation_fill(&run->simulation, error);
}

/* Everything that can be refused is refused here, before any file is changed. */
static bool prepare(struct hc_run *run, struct hc_checkpoint *checkpoint, const char *tuning, GError **error)
{
    const char *output = run->session.output;
    return hc_checkpoint_begin(checkpoint, "run", error) && hc_run_set_up(run, checkpoint, tuning, error) &&
           hc_tuning_apply(tuning, &run->session, "run", error) && hc_run_start(run, error) &&
           hc_run_start_checkpoints(run, checkpoint, error) &&
           hc_stations_open(&run->stations, &run->simulation, checkpoint, error) &&
           (!output || hc_recorder_open(&run->recorder, output, run->time_before, error)) &&
           hc_checkpoint_continue_output(checkpoint, run->simulation.tiles, run->recorder.output, error);
}

char *hc_run_clock(const struct hc_run *run, double time)
{
    if (run->setting.weather)
        return g_strdup(hc_spell_date(run->setting.date + time).text);
    const double midnight = 86400 * floor(run->setting.date / 86400);
    const double total = floor(run->setting.date - midnight + time), days = floor(total / 86400);
    const int seconds = (int)fmod(total, 86400);
    g_autofree char *day = days ? g_strdup_printf("day %.0f ", days + 1) : g_strdup("");
    return g_strdup_printf("%s%02d:%02d:%02d", day, seconds / 3600, seconds / 60 % 60, seconds % 60);
}

static void show_progress(double steps, void *context)
{
    struct hc_run *run = context;
    if (!run->progress.shown)
        return;
    g_autofree char *clock = hc_run_clock(run, hc_run_time(run, (int64_t)steps));
    hc_progress_update(&run->progress, steps / (double)run->steps, clock);
}

static void announce(struct hc_run *run)
{
    const int *cells = run->session.cells, tiles = run->simulation.tiles->tiling->count;
    hc_session_note(&run->session,
                    "%s: %dx%dx%d cells in %d tile%s on %d rank%s; %s, %d species; %" G_GINT64_FORMAT " step%s of %g s",
                    run->setting.title, cells[0], cells[1], cells[2], tiles, tiles == 1 ? "" : "s", hc_job.ranks,
                    hc_job.ranks == 1 ? "" : "s", run->setting.mechanism, run->composition.species, run->steps,
                    run->steps == 1 ? "" : "s", run->setting.step);
    g_autofree char *clock = hc_run_clock(run, run->time_before);
    if (run->time_before > 0)
        hc_session_note(&run->session, "restarting at %s, %.15g s into the case", clock, run->time_before);
    hc_run_show_notes(run);
    hc_progress_start(&run->progress, run->session.quiet);
    run->simulation.chemistry.on_progress = show_progress;
    run->simulation.chemistry.context = run;
}

static bool submit_step(struct hc_run *run, double start, double end, GError **error)
{
    hc_recorder_add_to_means(&run->recorder, start, end - start);
    if (!hc_simulation_submit_step(&run->simulation, start, end - start, error))
        return false;
    hc_recorder_add_to_means(&run->recorder, end, end - start);
    return true;
}

/* Writes what the step before has left, and asks for what this one is due. */
static bool record_step(struct hc_run *run, double start, double end, GError **error)
{
    if (!hc_recorder_flush(&run->recorder, error) || !hc_stations_flush(&run->stations, error))
        return false;
    if (hc_passes_multiple(start, end, run->setting.every)) {
        if (!hc_recorder_submit(&run->recorder, end, error))
            return false;
        run->recorder.means_begin = end;
    }
    return !run->stations.path || !hc_passes_multiple(start, end, run->stations.every) ||
           hc_stations_submit(&run->stations, end, error);
}

/* The master stays a step ahead: the workers have the next step to do while it checks and writes the last. */
static bool take_steps(struct hc_run *run, struct hc_checkpoint *checkpoint, GError **error)
{
    for (int64_t step = 0; step < run->steps; step++) {
        const double start = hc_run_time(run, step), end = hc_run_time(run, step + 1);
        if (!submit_step(run, start, end, error) || !hc_run_check(run, step, error))
            return false;
        hc_schedule_vote(&checkpoint->schedule);
        if (!record_step(run, start, end, error))
            return false;
        hc_simulation_balance(&run->simulation, run->steps - step - 1);
        if (!hc_schedule_count(&checkpoint->schedule, start, end) || step + 1 == run->steps)
            continue;
        if (!hc_run_save(run, checkpoint, step + 1, error))
            return false;
        if (checkpoint->schedule.stopped_by) {
            run->session.stopped_by = checkpoint->schedule.stopped_by;
            run->setting.duration = end;
            run->steps = step + 1;
        }
    }
    return true;
}

static bool record_at(struct hc_run *run, double time, GError **error)
{
    return hc_air_load(&run->air, run->simulation.tiles, time, time, error) &&
           hc_recorder_submit(&run->recorder, time, error);
}

/* The last checkpoint comes before what only an end needs, so that a restart with a longer duration leaves no seam. */
static bool advance(struct hc_run *run, struct hc_checkpoint *checkpoint, GError **error)
{
    struct hc_recorder *recorder = &run->recorder;
    if (!checkpoint->restart)
        hc_chemistry_submit_weighing(&run->simulation.chemistry, HC_POST_INITIAL);
    const bool empty = recorder->output && hc_output_records(recorder->output) == 0;
    if ((empty && !record_at(run, run->time_before, error)) ||
        (isnan(run->stations.time) && !hc_stations_submit(&run->stations, run->time_before, error)) ||
        !take_steps(run, checkpoint, error))
        return false;
    const double end = run->setting.duration;
    if (!run->session.stopped_by && ((checkpoint->path && !hc_run_save(run, checkpoint, run->steps, error)) ||
                                     !record_at(run, end, error) || !hc_stations_submit(&run->stations, end, error)))
        return false;
    hc_chemistry_submit_weighing(&run->simulation.chemistry, HC_POST_FINAL);
    return hc_run_check(run, run->steps, error) && hc_recorder_flush(recorder, error) &&
           hc_stations_finish(&run->stations, error);
}

static void execute(struct hc_run *run, struct hc_checkpoint *checkpoint, GError **error)
{
    announce(run);
    const gint64 started = g_get_monotonic_time();
    advance(run, checkpoint, error);
    hc_tasks_wait();
    hc_tasks_check(error);
    hc_chemistry_wait(&run->simulation.chemistry, run->simulation.chemistry.submitted_calls);
    run->loop_seconds = hc_job_max(1e-6 * (double)(g_get_monotonic_time() - started));
    hc_progress_stop(&run->progress);
}

static void run_case(struct hc_run *run, struct hc_checkpoint *checkpoint, const char *tuning, GError **error)
{
    if (prepare(run, checkpoint, tuning, error))
        execute(run, checkpoint, error);
    if (hc_recorder_close(&run->recorder, error) && hc_run_summarise(run, error)) {
        g_autofree char *clock = hc_run_clock(run, run->setting.duration);
        hc_checkpoint_tell_stop(checkpoint, clock);
    }
}

static void print_case(const struct hc_run *run)
{
    g_autofree char *text = hc_case_text(&run->setting, true);
    if (hc_job.rank == 0)
        fputs(text, stdout);
}

int hc_run_or_tune(int argc, char **argv, struct hc_tuner *tuner)
{
    struct hc_run run = {.session = {.output = g_strdup("hetchem.nc")}};
    struct hc_checkpoint checkpoint = {.session = &run.session};
    struct hc_recipe of_flags = {0};
    gboolean only_print = FALSE;
    g_autofree char *tuning = NULL;
    hc_case_spread_weather(argv);
    g_autoptr(GPtrArray) flags = hc_case_flags_of(argv);
    g_autoptr(GOptionContext) context = options_for(&run, &of_flags, &only_print);
    hc_checkpoint_add_options(&checkpoint, context);
    hc_tuning_add_option(&tuning, context);
    if (tuner)
        hc_tuner_add_options(tuner, context);
    GError *error = NULL;
    if (hc_session_begin(&run.session, context, &argc, &argv, 1, &error) &&
        hc_run_read_case(&run, argc > 1 ? argv[1] : NULL, flags, context, &error) &&
        hc_run_resolve_case(&run, &error)) {
        if (only_print)
            print_case(&run);
        else if (!tuner)
            run_case(&run, &checkpoint, tuning, &error);
        else if (hc_run_set_up(&run, &checkpoint, NULL, &error))
            hc_run_tune(&run, tuner, tuning, &error);
    }
    hc_checkpoint_clear(&checkpoint);
    hc_recipe_clear(&of_flags);
    hc_run_clear(&run);
    return hc_session_end(&run.session, error);
}

int hc_command_run(int argc, char **argv)
{
    return hc_run_or_tune(argc, argv, NULL);
}
