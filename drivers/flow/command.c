/* hetchem flow: gas dynamics of one fluid or two. */
#include <stdio.h>

#include "base/number.h"
#include "base/solver_options.h"
#include "drivers/commands.h"
#include "drivers/flow/recorder.h"
#include "drivers/flow/restart.h"
#include "drivers/flow/trials.h"
#include "drivers/progress.h"
#include "runtime/job.h"

enum { MOST_RECORDS = 1000000 };

struct request {
    char *duration, *every;
    gint64 most_steps;
    gboolean print_case;
    char *tuning;
    struct hc_checkpoint checkpoint;
};

static GOptionContext *describe_options(struct request *request, struct hc_session *session,
                                        struct hc_solver_options *solving)
{
    const GOptionEntry entries[] = {
        {"duration", 0, 0, G_OPTION_ARG_STRING, &request->duration, "The time to run to (the case's)", "T"},
        {"every", 0, 0, G_OPTION_ARG_STRING, &request->every, "The time between records (the first and last alone)",
         "T"},
        {"steps", 0, 0, G_OPTION_ARG_INT64, &request->most_steps, "Stop after this many steps, made even", "N"},
        {"print-case", 0, 0, G_OPTION_ARG_NONE, &request->print_case, "Print the case, as a start for your own", NULL},
        {0},
    };
    GOptionContext *context = g_option_context_new("PROBLEM|CASE.yaml - gas dynamics of one fluid or two");
    g_autofree char *names = hc_flow_problem_names();
    g_autofree char *summary = g_strdup_printf("Problems: %s.", names);
    g_option_context_set_summary(context, summary);
    g_option_context_add_main_entries(context, entries, NULL);
    hc_session_add_grid_options(session, context);
    g_option_context_add_group(context,
                               hc_option_group("solver", "Solver Options:",
                                               (struct hc_option_set[]){{NULL, hc_solver_option_table, solving}, {0}}));
    hc_checkpoint_add_options(&request->checkpoint, context);
    hc_tuning_add_option(&request->tuning, context);
    return context;
}

static bool apply_times(const struct request *request, struct hc_flow_case *problem, GError **error)
{
    if (request->duration && !hc_parse_number("--duration", request->duration, &problem->duration, error))
        return false;
    if (request->every && !hc_parse_positive("--every", request->every, &problem->every, error))
        return false;
    const struct hc_implosion *implosion = &problem->implosion;
    if (isnan(problem->duration))
        return hc_fail(error, HC_BAD_INPUT, "%s: give the case a duration, or use --duration", problem->name);
    if (problem->duration < 0 || request->most_steps < 0)
        return hc_fail(error, HC_BAD_INPUT, "--duration and --steps cannot be negative");
    if (implosion->radius && implosion->radius + implosion->velocity * problem->duration <= 0)
        return hc_fail(error, HC_BAD_INPUT, "%s: the drive reaches the centre at t = %g; stop before that",
                       problem->name, -implosion->radius / implosion->velocity);
    if ((problem->every && problem->duration / problem->every > MOST_RECORDS) ||
        (implosion->every && problem->duration / implosion->every > MOST_RECORDS))
        return hc_fail(error, HC_BAD_INPUT, "%s: there would be over %d records; give a longer `every`", problem->name,
                       MOST_RECORDS);
    return true;
}

/* Settles the case, and opens any file of initial fields. */
static bool prepare(const struct request *request, struct hc_session *session, struct hc_flow_case *problem,
                    struct hc_fields **fields, GError **error)
{
    if (session->cells[HC_X])
        memcpy(problem->cells, session->cells, sizeof problem->cells);
    for (guint i = 0; i < problem->files->len; i++)
        if (!hc_checkpoint_spares(&request->checkpoint, problem->files->pdata[i], error))
            return false;
    g_auto(GStrv) sources = hc_mechanism_list(problem->mechanism, HC_LIST_FILES);
    for (char **file = sources; *file; file++)
        if (!hc_checkpoint_spares(&request->checkpoint, *file, error))
            return false;
    if (!hc_checkpoint_spares(&request->checkpoint, problem->name, error) ||
        !hc_checkpoint_spares(&request->checkpoint, request->tuning, error))
        return false;
    if (!apply_times(request, problem, error))
        return false;
    if (problem->fields && !(*fields = hc_fields_open(problem, error)))
        return false;
    memcpy(session->cells, problem->cells, sizeof problem->cells);
    return problem->cells[HC_X] ||
           hc_fail(error, HC_BAD_INPUT, "%s: give the case its cells, or use -n", problem->name);
}

/* The first multiple of every that lies clearly after the time and clearly before the end; or else the end. */
static double next_stop(double time, double every, double end)
{
    const double next = every ? (floor(time / every + 1e-6) + 1) * every : end;
    return next < end - 1e-6 * every ? next : end;
}

/* Whether the flow is at its start, or has reached the multiple of every after *last. If so, that moves on. */
static bool reaches(const struct hc_flow *flow, double every, double *last)
{
    const double now = flow->time * (1 + 1e-12);
    const bool reached = *last < 0 || now >= next_stop(*last, every, INFINITY);
    *last = reached ? now : *last;
    return reached;
}

/* Measures and records what is due, or at the end everything; but nothing twice. */
static bool observe(const struct hc_flow *flow, struct hc_flow_history *history, bool end, struct hc_output *output,
                    GError **error)
{
    const struct hc_flow_case *problem = flow->problem;
    GArray *rows = history->log.interface;
    const bool measure = reaches(flow, problem->implosion.every, &history->measured_at) || end;
    const bool record = reaches(flow, problem->every, &history->recorded_at) || end;
    if (problem->implosion.radius && measure &&
        (!rows->len || g_array_index(rows, struct hc_interface, rows->len - 1).time != flow->time)) {
        const struct hc_interface interface = hc_flow_interface(flow);
        g_array_append_val(rows, interface);
    }
    return !output || (!record && hc_output_records(output) > 0) || hc_output_last_time(output) == flow->time ||
           hc_flow_record(flow, output, error);
}

static bool take_pair(struct hc_flow *flow, struct hc_flow_history *history, int64_t most_steps,
                      struct hc_progress *progress, GError **error)
{
    const struct hc_flow_case *problem = flow->problem;
    const double stop = fmin(next_stop(history->recorded_at, problem->every, problem->duration),
                             next_stop(history->measured_at, problem->implosion.every, problem->duration));
    const gint64 start = g_get_monotonic_time();
    if (!hc_flow_advance(flow, stop, error))
        return false;
    history->log.step_seconds += 1e-6 * (double)(g_get_monotonic_time() - start);
    char label[64];
    g_snprintf(label, sizeof label, "t = %.4g, step %lld", flow->time, (long long)flow->steps);
    hc_progress_update(
        progress,
        fmax(flow->time / problem->duration, most_steps ? fmin((double)flow->steps / (double)most_steps, 1) : 0),
        label);
    return true;
}

/* The last checkpoint comes before what only an end needs, so that a restart that runs longer leaves no seam. */
static bool advance_to_the_end(struct hc_flow *flow, struct request *request, struct hc_output *output,
                               struct hc_flow_history *history, struct hc_progress *progress, GError **error)
{
    struct hc_checkpoint *checkpoint = &request->checkpoint;
    for (bool due = false;;) {
        const bool last =
            flow->time >= flow->problem->duration || (request->most_steps && flow->steps >= request->most_steps);
        if (!observe(flow, history, false, output, error) ||
            (checkpoint->path && (due || last) && !hc_flow_save(flow, history, checkpoint, output, error)))
            return false;
        if (last)
            checkpoint->schedule.stopped_by = NULL;
        if (last || checkpoint->schedule.stopped_by)
            return observe(flow, history, last, output, error);

        const double before = flow->time;
        hc_schedule_vote(&checkpoint->schedule);
        if (!take_pair(flow, history, request->most_steps, progress, error))
            return false;
        due = hc_schedule_count(&checkpoint->schedule, before, flow->time);
    }
}

static void run(struct hc_flow *flow, struct hc_session *session, struct request *request, GError **error)
{
    struct hc_checkpoint *checkpoint = &request->checkpoint;
    struct hc_flow_history history = {
        {hc_flow_totals(flow), g_array_new(FALSE, FALSE, sizeof(struct hc_interface)), 0}, -1, -1};
    struct hc_output *output = NULL;
    if (hc_flow_start_checkpoints(flow, &history, checkpoint, error) && session->output)
        output = hc_flow_open_output(flow, session->output, error);
    if (!*error && hc_checkpoint_continue_output(checkpoint, flow->tiles, output, error)) {
        if (checkpoint->restart)
            hc_session_note(session, "restarting at t = %.6g, step %lld", flow->time, (long long)flow->steps);
        struct hc_progress progress;
        hc_progress_start(&progress, session->quiet);
        advance_to_the_end(flow, request, output, &history, &progress, error);
        hc_progress_stop(&progress);
        session->stopped_by = checkpoint->schedule.stopped_by;
    }
    if (hc_output_close(output, error) && hc_flow_summarise(flow, &history.log, error)) {
        g_autofree char *moment = g_strdup_printf("t = %.6g", flow->time);
        hc_checkpoint_tell_stop(checkpoint, moment);
    }
    g_free(history.log.initial_totals);
    g_array_unref(history.log.interface);
}

static void run_or_tune(struct hc_flow *flow, struct hc_session *session, struct request *request,
                        const struct hc_tuner *tuner, GError **error)
{
    struct hc_fields *fields = NULL;
    prepare(request, session, flow->problem, &fields, error);
    const bool prepared = hc_job_agree(error);
    if (prepared && tuner)
        hc_flow_tune(flow, fields, session, tuner, request->tuning, error);
    else if (prepared && hc_checkpoint_begin(&request->checkpoint, "flow", error) &&
             hc_tuning_apply(request->tuning, session, "flow", error) && hc_flow_start(flow, fields, error))
        run(flow, session, request, error);
    hc_fields_close(fields);
}

int hc_flow_or_tune(int argc, char **argv, struct hc_tuner *tuner)
{
    struct hc_session session = {.output = g_strdup("flow.nc")};
    struct hc_flow flow = {.session = &session};
    struct request request = {.checkpoint.session = &session};
    g_autoptr(GOptionContext) context = describe_options(&request, &session, &flow.solving);
    if (tuner)
        hc_tuner_add_options(tuner, context);
    GError *error = NULL;
    if (hc_session_begin(&session, context, &argc, &argv, 1, &error)) {
        flow.problem = hc_flow_case_load(argv[1], &error);
        const bool loaded = hc_job_agree(&error) && flow.problem;
        if (loaded && !request.print_case)
            run_or_tune(&flow, &session, &request, tuner, &error);
        else if (loaded && hc_job.rank == 0)
            fputs(flow.problem->text, stdout);
    }
    hc_checkpoint_clear(&request.checkpoint);
    hc_flow_stop(&flow);
    hc_flow_case_free(flow.problem);
    g_free(request.duration);
    g_free(request.every);
    g_free(request.tuning);
    return hc_session_end(&session, error);
}

int hc_command_flow(int argc, char **argv)
{
    return hc_flow_or_tune(argc, argv, NULL);
}
