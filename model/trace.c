#include "model/trace.h"

#include <math.h>

#include "base/emit.h"
#include "formats/destination.h"
#include "runtime/job.h"
#include "runtime/tasks.h"
#include "runtime/workers.h"

/* A rank is a process, and a worker a thread. kind is "M" for a name, and "X" for a span of time. */
static struct hc_yaml *new_event(const char *name, const char *kind, int worker)
{
    struct hc_yaml *event = hc_yaml_new_map();
    hc_yaml_set(event, "name", hc_yaml_new_text(name));
    hc_yaml_set(event, "ph", hc_yaml_new_text(kind));
    hc_yaml_set(event, "pid", hc_yaml_new_number(hc_job.rank));
    hc_yaml_set(event, "tid", hc_yaml_new_number(worker));
    return event;
}

/* Each event is written alone, since a tree of them all would take gigabytes. Frees the event. */
static void append_event(GString *text, struct hc_yaml *event)
{
    g_autofree char *line = hc_json_line(event);
    g_string_append(g_string_append(text, text->len || hc_job.rank ? ",\n" : ""), line);
    hc_yaml_free(event);
}

static void append_name(GString *text, const char *what, int worker, const char *word, int number)
{
    g_autofree char *name = g_strdup_printf("%s %d", word, number);
    struct hc_yaml *event = new_event(what, "M", worker);
    hc_yaml_set_path(event, "args/name", hc_yaml_new_text(name));
    append_event(text, event);
}

static GString *own_events(void)
{
    GString *text = g_string_new(NULL);
    append_name(text, "process_name", 0, "rank", hc_job.rank);
    for (int worker = 0; worker < hc_workers.count; worker++)
        append_name(text, "thread_name", worker, hc_worker_kind_name(hc_workers.each[worker].kind), worker);
    const GArray *events = hc_tasks_events();
    for (guint i = 0; i < events->len; i++) {
        const struct hc_event task = g_array_index(events, struct hc_event, i);
        struct hc_yaml *event = new_event(task.name, "X", task.worker);
        /* In microseconds, to the nanosecond. */
        hc_yaml_set(event, "ts", hc_yaml_new_number(round(1e9 * task.start) / 1e3));
        hc_yaml_set(event, "dur", hc_yaml_new_number(round(1e9 * task.seconds) / 1e3));
        append_event(text, event);
    }
    return text;
}

bool hc_trace_write(const char *path, GError **error)
{
    g_autoptr(GString) own = own_events();
    g_autoptr(GArray) all = hc_job_gather(own->str, (int)own->len, 1);
    if (!all)
        return true;
    static const char opening[] = "{\"displayTimeUnit\": \"ms\", \"traceEvents\": [\n", ending[] = "\n]}\n";
    g_array_prepend_vals(all, opening, sizeof opening - 1);
    return hc_write_text(path, g_array_append_vals(all, ending, sizeof ending)->data, error);
}
