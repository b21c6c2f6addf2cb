/* hetchem flow: gas dynamics of one fluid or two. */
#include <stdio.h>

#include "drivers/commands.h"
#include "drivers/flow/recorder.h"
#include "drivers/flow/summary.h"
#include "drivers/options.h"
#include "drivers/progress.h"
#include "drivers/staged.h"
#include "runtime/job.h"

enum { MOST_RECORDS = 1000000 };

struct request {
    char *duration, *every;
    gint64 most_steps;
    gboolean print_case;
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
    g_option_context_add_group(context, hc_solver_option_group(solving));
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

static bool spares_input(const struct hc_session *session, const char *input, GError **error)
{
    return !(hc_same_file(session->output, input) || hc_same_file(session->report, input)) ||
           hc_fail(error, HC_BAD_INPUT, "%s: the run reads this file; choose another --output or --report", input);
}

/* Settles the case, and opens any file of initial fields. */
static bool prepare(const struct request *request, struct hc_session *session, struct hc_flow_case *problem,
                    struct hc_fields **fields, GError **error)
{
    if (session->cells[HC_X])
        memcpy(problem->cells, session->cells, sizeof problem->cells);
    if (!apply_times(request, problem, error) || !spares_input(session, problem->fields, error) ||
        (g_file_test(problem->name, G_FILE_TEST_EXISTS) && !spares_input(session, problem->name, error)))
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

static bool advance_to_the_end(struct hc_flow *flow, int64_t most_steps, struct hc_output *output,
                               struct hc_flow_log *log, struct hc_progress *progress, GError **error)
{
    const struct hc_flow_case *problem = flow->problem;
    double record_at = 0, measure_at = 0;
    for (;;) {
        const bool last = flow->time == problem->duration || (most_steps && flow->steps >= most_steps);
        const double now = flow->time * (1 + 1e-12);
        if (problem->implosion.radius && (last || now >= measure_at)) {
            const struct hc_interface interface = hc_flow_interface(flow);
            g_array_append_val(log->interface, interface);
        }
        if (output && (last || now >= record_at) && !hc_flow_record(flow, output, error))
            return false;
        if (last)
            return true;
        record_at = now >= record_at ? next_stop(now, problem->every, problem->duration) : record_at;
        measure_at = now >= measure_at ? next_stop(now, problem->implosion.every, problem->duration) : measure_at;

        const gint64 start = g_get_monotonic_time();
        if (!hc_flow_advance(flow, fmin(record_at, measure_at), error))
            return false;
        log->step_seconds += 1e-6 * (double)(g_get_monotonic_time() - start);
        char label[64];
        g_snprintf(label, sizeof label, "t = %.4g, step %lld", flow->time, (long long)flow->steps);
        hc_progress_update(
            progress,
            fmax(flow->time / problem->duration, most_steps ? fmin((double)flow->steps / (double)most_steps, 1) : 0),
            label);
    }
}

static void run(struct hc_flow *flow, int64_t most_steps, GError **error)
{
    const char *path = flow->session->output;
    struct hc_output *output = path ? hc_flow_open_output(flow, path, error) : NULL;
    if (path && !output)
        return;
    struct hc_flow_log log = {hc_flow_totals(flow), g_array_new(FALSE, FALSE, sizeof(struct hc_interface)), 0};
    struct hc_progress progress;
    hc_progress_start(&progress, flow->session->quiet);
    advance_to_the_end(flow, most_steps, output, &log, &progress, error);
    hc_progress_stop(&progress);
    if (hc_output_close(output, error))
        hc_flow_summarise(flow, &log, error);
    g_free(log.initial_totals);
    g_array_unref(log.interface);
}

int hc_command_flow(int argc, char **argv)
{
    struct hc_session session = {.output = g_strdup("flow.nc")};
    struct hc_flow flow = {.session = &session};
    struct request request = {0};
    struct hc_fields *fields = NULL;
    g_autoptr(GOptionContext) context = describe_options(&request, &session, &flow.solving);
    GError *error = NULL;
    if (hc_session_begin(&session, context, &argc, &argv, 1, &error)) {
        flow.problem = hc_flow_case_load(argv[1], &error);
        if (flow.problem && !request.print_case)
            prepare(&request, &session, flow.problem, &fields, &error);
        if (hc_job_agree(&error) && flow.problem && request.print_case && hc_job.rank == 0)
            fputs(flow.problem->text, stdout);
        if (!error && !request.print_case && hc_flow_start(&flow, fields, &error))
            run(&flow, request.most_steps, &error);
    }
    hc_flow_stop(&flow);
    hc_fields_close(fields);
    hc_flow_case_free(flow.problem);
    g_free(request.duration);
    g_free(request.every);
    return hc_session_end(&session, error);
}
