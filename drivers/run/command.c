/* hetchem run: chemistry and transport on a grid. */
#include "drivers/commands.h"
#include "drivers/options.h"
#include "drivers/run/restart.h"
#include "drivers/run/trials.h"
#include "drivers/staged.h"
#include "runtime/job.h"

enum { DEFAULT_CELLS = 64, MOST_STEPS = 100000000 };

static gboolean set_seconds(const char *option, const char *text, gpointer data, GError **error)
{
    struct hc_case *setting = data;
    double *seconds = g_str_equal(option, "--duration") ? &setting->duration
                      : g_str_equal(option, "--step")   ? &setting->step
                                                        : &setting->every;
    return hc_parse_positive(option, text, seconds, error);
}

static GOptionContext *options_for(struct hc_run *run)
{
    const GOptionEntry entries[] = {
        {"mechanism", 0, 0, G_OPTION_ARG_FILENAME, &run->recipe.source, "A built-in name or a file (saprc99)", "M"},
        {"duration", 0, 0, G_OPTION_ARG_CALLBACK, set_seconds, "Seconds to simulate (3600)", "S"},
        {"step", 0, 0, G_OPTION_ARG_CALLBACK, set_seconds, "Seconds between calls of the chemistry (600)", "S"},
        {"every", 0, 0, G_OPTION_ARG_CALLBACK, set_seconds, "Seconds between records of the output (1200)", "S"},
        {"species", 0, 0, G_OPTION_ARG_FILENAME, &run->species_list, "What to record, or all (O3,NO,NO2,HNO3,HCHO)",
         "A,B"},
        {"ppb", 0, 0, G_OPTION_ARG_FILENAME, &run->ppb_list, "Species to carry by the sharper PPB scheme, not PPM",
         "A,B"},
        {0},
    };
    GOptionContext *context = g_option_context_new("- run chemistry and transport in a city's plume");
    g_option_context_set_summary(context, "By default the grid is 64x64x64 and the output is hetchem.nc.");
    g_option_context_set_main_group(context, g_option_group_new("run", "", "", &run->setting, NULL));
    g_option_context_add_main_entries(context, entries, NULL);
    hc_recipe_add_options(&run->recipe, context);
    hc_session_add_grid_options(&run->session, context);
    g_option_context_add_group(context, hc_solver_option_group(&run->solving));
    return context;
}

static bool count_steps(struct hc_run *run, GError **error)
{
    run->setting.step = MIN(run->setting.step, run->setting.duration);
    /* A last step that is only rounding joins the one before. */
    const double steps = ceil(run->setting.duration / run->setting.step * (1 - 1e-12));
    run->steps = (int64_t)MIN(steps, MOST_STEPS);
    return steps <= MOST_STEPS ||
           hc_fail(error, HC_BAD_INPUT, "--duration is %.3g times --step, and the limit is %d", steps, MOST_STEPS);
}

static bool load_mechanism(struct hc_run *run, const struct hc_checkpoint *checkpoint, GError **error)
{
    if (!run->recipe.source)
        run->recipe.source = g_strdup(run->setting.mechanism);
    run->setting.mechanism = run->recipe.source;
    bool spared = hc_checkpoint_spares(checkpoint, run->recipe.source, error);
    for (char **file = run->recipe.rate_laws; spared && file && *file; file++)
        spared = hc_checkpoint_spares(checkpoint, *file, error);
    run->mechanism = spared ? hc_recipe_load(&run->recipe, error) : NULL;
    return run->mechanism != NULL;
}

/* The case's own choice, or the first few species of a mechanism that has none of those. */
static GArray *default_species(const struct hc_run *run)
{
    GArray *chosen = g_array_new(FALSE, FALSE, sizeof(int));
    int wanted = 0;
    for (; run->setting.outputs[wanted]; wanted++) {
        const int species = hc_mechanism_species_index(run->mechanism, run->setting.outputs[wanted]);
        if (species >= 0)
            g_array_append_val(chosen, species);
    }
    for (int species = 0, count = chosen->len ? 0 : MIN(wanted, run->composition.species); species < count; species++)
        g_array_append_val(chosen, species);
    return chosen;
}

static bool choose_species(struct hc_run *run, GError **error)
{
    run->recorded = run->species_list ? hc_parse_species(run->mechanism, "--species", run->species_list, error)
                                      : default_species(run);
    run->ppb = run->ppb_list ? hc_parse_species(run->mechanism, "--ppb", run->ppb_list, error)
                             : g_array_new(FALSE, FALSE, sizeof(int));
    return run->recorded && run->ppb &&
           (run->ppb->len <= HC_MOST_PPB_TRACERS ||
            hc_fail(error, HC_BAD_INPUT, "--ppb takes at most %d species", HC_MOST_PPB_TRACERS));
}

static bool lacks_inputs(const struct hc_run *run)
{
    char **missing = hc_mechanism_list(run->mechanism, HC_LIST_MISSING);
    bool lacks = false;
    for (char **name = missing; *name; name++)
        lacks = lacks || !g_ptr_array_find_with_equal_func(run->composition.input_names, *name, g_str_equal, NULL);
    hc_list_free(missing);
    return lacks;
}

static bool create_solver(struct hc_run *run, GError **error)
{
    const int *cells = run->session.cells;
    run->solving.inputs = (const char *const *)run->composition.input_names->pdata;
    run->solving.input_count = (int)run->composition.input_names->len;
    run->solving.concentration_unit = run->solving.inputs[0];
    run->solving.hold_time = true;
    run->solving.expected_solves = (double)run->steps * cells[0] * cells[1] * cells[2] / hc_job.ranks;
    struct hc_error cause;
    const enum hc_status status = hc_solver_create(run->mechanism, &run->solving, &run->solver, &cause);
    return status == HC_OK || hc_fail(error, status, "%s%s", cause.message,
                                      lacks_inputs(run) ? " (the case does not: use --set or --define)" : "");
}

/* Collective. Ranks on different nodes may meet different faults, and the lowest rank's is shown. */
static void show_notice(const struct hc_run *run)
{
    g_autoptr(GError) notice = NULL;
    if (hc_solver_notice(run->solver))
        hc_fail(&notice, HC_OK, "%s", hc_solver_notice(run->solver));
    if (!hc_job_agree(&notice))
        hc_session_note(&run->session, "note: %s", notice->message);
    if (run->composition.remark)
        hc_session_note(&run->session, "note: %s", run->composition.remark);
}

static bool prepare_chemistry(struct hc_run *run, const struct hc_checkpoint *checkpoint, GError **error)
{
    hc_air_open_box(&run->air, &run->setting, run->session.cells, 0, 0);
    if (count_steps(run, error) && load_mechanism(run, checkpoint, error) &&
        hc_composition_init(&run->composition, &run->setting, run->mechanism, &run->recipe, error) &&
        choose_species(run, error))
        create_solver(run, error);
    return hc_job_agree(error);
}

bool hc_run_start(struct hc_run *run, GError **error)
{
    g_autofree char *label = g_strdup_printf("run %s %s %s %d", run->setting.mechanism, hc_solver_kernel(run->solver),
                                             run->solving.method ? run->solving.method : "", run->solving.precision);
    return hc_session_start_workers(&run->session, label, error) &&
           hc_simulation_create(&run->simulation, &run->session, &run->setting, &run->air, &run->composition,
                                run->solver, run->solving.precision, run->ppb,
                                run->session.output ? hc_recorder_fields(run->recorded, run->composition.species) : 0,
                                error) &&
           hc_simulation_fill(&run->simulation, error);
}

/* Everything that can be refused is refused here, before any file is changed. */
static bool prepare(struct hc_run *run, struct hc_checkpoint *checkpoint, const char *tuning, GError **error)
{
    const char *output = run->session.output;
    const double step = run->setting.step;
    hc_checkpoint_spares(checkpoint, tuning, error);
    return hc_checkpoint_begin(checkpoint, "run", error) && hc_tuning_apply(tuning, &run->session, "run", error) &&
           prepare_chemistry(run, checkpoint, error) && hc_run_start(run, error) &&
           hc_run_start_checkpoints(run, checkpoint, step, error) &&
           (!output || hc_recorder_open(&run->recorder, output, &run->simulation, run->mechanism, run->recorded,
                                        run->time_before, error)) &&
           hc_checkpoint_continue_output(checkpoint, run->simulation.tiles, run->recorder.output, error);
}

char *hc_run_clock(const struct hc_run *run, double time)
{
    const double total = floor(run->setting.start + time), days = floor(total / 86400);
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
    show_notice(run);
    hc_progress_start(&run->progress, run->session.quiet);
    run->simulation.chemistry.on_progress = show_progress;
    run->simulation.chemistry.context = run;
}

/* The master stays a step ahead: the workers have the next step to do while it checks and writes the last. */
static bool take_steps(struct hc_run *run, struct hc_checkpoint *checkpoint, GError **error)
{
    for (int64_t step = 0; step < run->steps; step++) {
        const double start = hc_run_time(run, step), end = hc_run_time(run, step + 1);
        if (!hc_simulation_submit_step(&run->simulation, start, end - start, error) || !hc_run_check(run, step, error))
            return false;
        hc_schedule_vote(&checkpoint->schedule);
        if (!hc_recorder_flush(&run->recorder, error) ||
            (hc_passes_multiple(start, end, run->setting.every) && !hc_recorder_submit(&run->recorder, end, error)))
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

/* The last checkpoint comes before what only an end needs, so that a restart with a longer duration leaves no seam. */
static bool advance(struct hc_run *run, struct hc_checkpoint *checkpoint, GError **error)
{
    struct hc_recorder *recorder = &run->recorder;
    if (!checkpoint->restart)
        hc_chemistry_submit_weighing(&run->simulation.chemistry, HC_POST_INITIAL);
    const bool empty = recorder->output && hc_output_records(recorder->output) == 0;
    if ((empty && !hc_recorder_submit(recorder, run->time_before, error)) || !take_steps(run, checkpoint, error))
        return false;
    if (!run->session.stopped_by && ((checkpoint->path && !hc_run_save(run, checkpoint, run->steps, error)) ||
                                     !hc_recorder_submit(recorder, run->setting.duration, error)))
        return false;
    hc_chemistry_submit_weighing(&run->simulation.chemistry, HC_POST_FINAL);
    return hc_run_check(run, run->steps, error) && hc_recorder_flush(recorder, error);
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

static void clear(struct hc_run *run)
{
    hc_simulation_destroy(&run->simulation);
    hc_air_close(&run->air);
    g_clear_pointer(&run->solver, hc_solver_free);
    hc_composition_clear(&run->composition);
    g_clear_pointer(&run->mechanism, hc_mechanism_free);
    g_clear_pointer(&run->recorded, g_array_unref);
    g_clear_pointer(&run->ppb, g_array_unref);
    hc_recipe_clear(&run->recipe);
    g_free(run->species_list);
    g_free(run->ppb_list);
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

int hc_run_or_tune(int argc, char **argv, struct hc_tuner *tuner)
{
    struct hc_run run = {
        .session = {.cells = {DEFAULT_CELLS, DEFAULT_CELLS, DEFAULT_CELLS}, .output = g_strdup("hetchem.nc")},
        .setting = hc_default_case};
    struct hc_checkpoint checkpoint = {.session = &run.session};
    g_autofree char *tuning = NULL;
    g_autoptr(GOptionContext) context = options_for(&run);
    hc_checkpoint_add_options(&checkpoint, context);
    hc_tuning_add_option(&tuning, context);
    if (tuner)
        hc_tuner_add_options(tuner, context);
    GError *error = NULL;
    if (hc_session_begin(&run.session, context, &argc, &argv, 0, &error)) {
        if (!tuner)
            run_case(&run, &checkpoint, tuning, &error);
        else if (prepare_chemistry(&run, &checkpoint, &error))
            hc_run_tune(&run, tuner, tuning, &error);
    }
    hc_checkpoint_clear(&checkpoint);
    clear(&run);
    return hc_session_end(&run.session, error);
}

int hc_command_run(int argc, char **argv)
{
    return hc_run_or_tune(argc, argv, NULL);
}
