#include "model/report.h"

#include <math.h>
#include <stdio.h>

#include <config.h>

#include "base/solver_options.h"
#include "formats/destination.h"
#include "model/progress.h"
#include "model/trace.h"
#include "runtime/job.h"
#include "runtime/memory.h"

enum { MOST_WORKERS_PRINTED = 20 };

/* A core, or a device with all its streams. */
struct worker_row {
    int rank, number, streams;
    enum hc_worker_kind kind;
    struct hc_tally tally;
};

static double busy_seconds(const struct worker_row *row)
{
    double seconds = 0;
    for (int phase = 0; phase < HC_PHASES; phase++)
        seconds += row->tally.seconds[phase];
    return seconds;
}

/* A device's streams overlap, so its busy time is their mean. */
static GArray *gather_workers(void)
{
    g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(struct worker_row));
    for (int i = 0, cores = 0; i < hc_workers.count; i++) {
        const struct hc_worker *worker = &hc_workers.each[i];
        const int number = worker->kind == HC_CPU ? cores++ : worker->device.number;
        if (worker->stream == 0)
            g_array_append_vals(rows, &(struct worker_row){.rank = hc_job.rank, .number = number, .kind = worker->kind},
                                1);
        struct worker_row *row = &g_array_index(rows, struct worker_row, rows->len - 1);
        const struct hc_tally tally = hc_tasks_tally(i);
        row->streams++;
        row->tally.tasks += tally.tasks;
        row->tally.transfer_seconds += (tally.transfer_seconds - row->tally.transfer_seconds) / row->streams;
        for (int phase = 0; phase < HC_PHASES; phase++)
            row->tally.seconds[phase] += (tally.seconds[phase] - row->tally.seconds[phase]) / row->streams;
    }
    return hc_job_gather(rows->data, (int)rows->len, sizeof(struct worker_row));
}

void hc_report_number(struct hc_report *report, const char *key, double value)
{
    if (report->document)
        hc_yaml_set_path(report->document, key, hc_yaml_new_number(value));
}

void hc_report_text(struct hc_report *report, const char *key, const char *text)
{
    if (report->document)
        hc_yaml_set_path(report->document, key, hc_yaml_new_text(text));
}

static void add_workers(struct hc_report *report)
{
    struct hc_yaml *list = hc_yaml_set(report->document, "workers", hc_yaml_new_list());
    for (guint i = 0; i < report->workers->len; i++) {
        const struct worker_row *row = &g_array_index(report->workers, struct worker_row, i);
        struct hc_yaml *entry = hc_yaml_append(list, hc_yaml_new_map());
        hc_yaml_set(entry, "rank", hc_yaml_new_number(row->rank));
        hc_yaml_set(entry, "kind", hc_yaml_new_text(hc_worker_kind_name(row->kind)));
        hc_yaml_set(entry, "tasks", hc_yaml_new_number((double)row->tally.tasks));
        hc_yaml_set(entry, "busy_seconds", hc_yaml_new_number(busy_seconds(row)));
        hc_yaml_set(entry, "chemistry_seconds", hc_yaml_new_number(row->tally.seconds[HC_PHASE_CHEMISTRY]));
        hc_yaml_set(entry, "sweep_seconds", hc_yaml_new_number(row->tally.seconds[HC_PHASE_SWEEPS]));
        hc_yaml_set(entry, "transfer_seconds", hc_yaml_new_number(row->tally.transfer_seconds));
        report->transfer_seconds += row->tally.transfer_seconds;
        for (int phase = 0; phase < HC_PHASES; phase++)
            report->busy_seconds[phase] += row->tally.seconds[phase];
    }
}

static double span_of_tasks(void)
{
    double first = INFINITY, last = 0;
    for (int worker = 0; worker < hc_workers.count; worker++) {
        const struct hc_tally tally = hc_tasks_tally(worker);
        first = tally.tasks ? fmin(first, tally.first_start) : first;
        last = fmax(last, tally.last_end);
    }
    return hc_job_max(fmax(last - first, 1e-9));
}

void hc_report_begin(struct hc_report *report, const struct hc_session *session, const struct hc_tiles *tiles,
                     const struct hc_solver_options *solver)
{
    *report = (struct hc_report){.peak_memory_bytes = hc_memory_peak()};
    report->workers = gather_workers();
    report->span_seconds = span_of_tasks();
    const double messages = hc_job_max((double)tiles->messages), handles = hc_job_max((double)hc_registered_handles());
    report->wall_seconds = 1e-6 * (double)(g_get_monotonic_time() - session->started);
    if (hc_job.rank > 0)
        return;

    report->document = hc_yaml_new_map();
    hc_report_text(report, "source", PACKAGE_STRING);
    hc_report_number(report, "cells", (double)session->cells[0] * session->cells[1] * session->cells[2]);
    hc_report_number(report, "tiles", tiles->tiling->count);
    hc_report_number(report, "ranks", hc_job.ranks);
    hc_report_text(report, "scheduler", hc_workers.scheduler);
    hc_report_text(report, "precision", hc_arithmetic_name(solver));
    hc_report_text(report, "isa", hc_isa_name(session->isa));
    hc_report_text(report, "stopped_by", session->stopped_by ? session->stopped_by : "duration");
    hc_report_number(report, "wall_seconds", report->wall_seconds);
    hc_report_number(report, "peak_memory_bytes", (double)report->peak_memory_bytes);
    hc_report_number(report, "span_seconds", report->span_seconds);
    hc_report_number(report, "most_messages", messages);
    hc_report_number(report, "most_handles", handles);
    add_workers(report);
    const double *busy = report->busy_seconds;
    hc_report_number(report, "chemistry/cell_solves", 0);
    hc_report_number(report, "chemistry/solver_steps", 0);
    hc_report_number(report, "chemistry/busy_seconds", busy[HC_PHASE_CHEMISTRY]);
    hc_report_number(report, "transport/cell_sweeps", 0);
    hc_report_number(report, "transport/busy_seconds", busy[HC_PHASE_SWEEPS] + busy[HC_PHASE_HALOS]);
    hc_report_number(report, "transport/halo_seconds", busy[HC_PHASE_HALOS]);
}

static void print_workers(const GArray *workers, double all_busy)
{
    for (guint i = 0; i < workers->len; i++) {
        const struct worker_row *row = &g_array_index(workers, struct worker_row, i);
        printf("%-11s rank %d %s %d: %.1f%% of the work, %" G_GINT64_FORMAT " tasks, %.2f s\n", i ? "" : "Workers",
               row->rank, hc_worker_kind_name(row->kind), row->number, 100 * busy_seconds(row) / all_busy,
               row->tally.tasks, busy_seconds(row));
    }
}

static void print_kinds(const GArray *workers, double all_busy)
{
    const char *heading = "Workers";
    for (enum hc_worker_kind kind = 0; kind < HC_WORKER_KINDS; kind++) {
        double count = 0, least = INFINITY, most = 0;
        for (guint i = 0; i < workers->len; i++) {
            const struct worker_row *row = &g_array_index(workers, struct worker_row, i);
            if (row->kind == kind) {
                count++;
                least = fmin(least, busy_seconds(row));
                most = fmax(most, busy_seconds(row));
            }
        }
        if (count) {
            printf("%-11s %.0f %s: from %.2g%% to %.2g%% of the work each; --report lists them\n", heading, count,
                   hc_worker_kind_name(kind), 100 * least / all_busy, 100 * most / all_busy);
            heading = "";
        }
    }
}

/* NULL unless the run was long enough to judge, and something stands out. */
static const char *hint_for(const struct hc_report *report, double busy, double waiting_share)
{
    double tasks = 0;
    bool idle_device = false;
    for (guint i = 0; i < report->workers->len; i++) {
        const struct worker_row *row = &g_array_index(report->workers, struct worker_row, i);
        tasks += (double)row->tally.tasks;
        idle_device = idle_device || (row->kind != HC_CPU && busy_seconds(row) < 0.3 * report->span_seconds);
    }
    if (busy < 1e-4 * tasks && tasks > 1e4)
        return "tasks last under 0.1 ms, so a larger --tile would cost less";
    if (report->span_seconds < 2)
        return NULL;
    if (idle_device)
        return "a device was mostly idle; give it one rank with all the cores, or a larger grid";
    return waiting_share > 0.25
               ? "workers often waited; try a smaller --tile, fewer ranks or --output none, and see --trace"
               : NULL;
}

static void print_use(const struct hc_report *report, double busy)
{
    const double all = report->span_seconds * report->workers->len;
    const double waiting = fmax(1 - (busy + report->transfer_seconds) / all, 0);
    printf("%-11s %.1f%% work, %.1f%% transfers to and from devices, %.1f%% waiting for halos or tasks\n", "Use",
           100 * busy / all, 100 * report->transfer_seconds / all, 100 * waiting);
    const char *hint = hint_for(report, busy, waiting);
    if (hint)
        printf("%-11s %s\n", "Hint", hint);
}

void hc_report_print(const struct hc_report *report)
{
    static const char *const phases[HC_PHASES] = {"chemistry",           "sweeps", "halos", "other", "weather",
                                                  "emission and mixing", "output"};
    g_autofree char *wall = hc_format_seconds(report->wall_seconds);
    printf("%-11s %s on the clock, %.0f MB at most\n%-11s", "Time", wall, (double)report->peak_memory_bytes / 1e6,
           "Busy");
    double all_busy = 0;
    for (int phase = 0; phase < HC_PHASES; phase++) {
        if (report->busy_seconds[phase] > 0)
            printf("%s %s %.2f s", all_busy ? "," : "", phases[phase], report->busy_seconds[phase]);
        all_busy += report->busy_seconds[phase];
    }
    printf("\n");
    (report->workers->len <= MOST_WORKERS_PRINTED ? print_workers : print_kinds)(report->workers, fmax(all_busy, 1e-9));
    print_use(report, all_busy);
}

static bool write_report(const struct hc_yaml *document, const char *path, GError **error)
{
    g_autofree char *text = hc_json_document(document);
    return hc_write_text(path, text, error);
}

bool hc_report_end(struct hc_report *report, const struct hc_session *session, GError **error)
{
    const bool traced = !session->trace || hc_trace_write(session->trace, error);
    if (!report->document)
        return traced;
    const bool written = (!session->report || write_report(report->document, session->report, error)) && traced;
    hc_yaml_free(report->document);
    g_array_unref(report->workers);
    return written;
}
