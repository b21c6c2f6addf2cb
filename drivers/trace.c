#include "drivers/trace.h"

#include "formats/destination.h"
#include "runtime/job.h"
#include "runtime/tasks.h"
#include "runtime/workers.h"

/* A rank is a process and a worker a thread. Every name is the program's own, so none needs escaping. */
static GString *own_events(void)
{
    GString *text = g_string_new(hc_job.rank ? ",\n" : "{\"displayTimeUnit\":\"ms\",\"traceEvents\":[\n");
    g_string_append_printf(text, "{\"name\":\"process_name\",\"ph\":\"M\",\"pid\":%d,\"args\":{\"name\":\"rank %d\"}}",
                           hc_job.rank, hc_job.rank);
    for (int worker = 0; worker < hc_workers.count; worker++)
        g_string_append_printf(
            text, ",\n{\"name\":\"thread_name\",\"ph\":\"M\",\"pid\":%d,\"tid\":%d,\"args\":{\"name\":\"%s %d\"}}",
            hc_job.rank, worker, hc_worker_kind_name(hc_workers.each[worker].kind), worker);
    const GArray *events = hc_tasks_events();
    for (guint i = 0; i < events->len; i++) {
        const struct hc_event event = g_array_index(events, struct hc_event, i);
        g_string_append_printf(text, ",\n{\"name\":\"%s\",\"ph\":\"X\",\"pid\":%d,\"tid\":%d,\"ts\":%.3f,\"dur\":%.3f}",
                               event.name, hc_job.rank, event.worker, 1e6 * event.start, 1e6 * event.seconds);
    }
    return text;
}

bool hc_trace_write(const char *path, GError **error)
{
    g_autoptr(GString) own = own_events();
    g_autoptr(GArray) all = hc_job_gather(own->str, (int)own->len, 1);
    static const char ending[] = "\n]}\n";
    return !all || hc_write_text(path, g_array_append_vals(all, ending, sizeof ending)->data, error);
}
