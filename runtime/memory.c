#include "runtime/memory.h"

#include <math.h>
#include <string.h>
#include <sys/resource.h>

#include "runtime/job.h"

/* The number after the key in one of the kernel's files, or NaN. */
static double number_in(const char *path, const char *key)
{
    g_autofree char *text = NULL;
    const char *place = g_file_get_contents(path, &text, NULL, NULL) ? strstr(text, key) : NULL;
    if (!place)
        return NAN;
    char *end;
    const double number = g_ascii_strtod(place + strlen(key), &end);
    return end > place + strlen(key) ? number : NAN;
}

/* Batch systems and containers set their limits on this process's control group, or on one above it. */
static double group_limit(void)
{
    static const struct {
        const char *controller, *root, *file;
    } versions[] = {{"", "/sys/fs/cgroup", "memory.max"}, {"memory", "/sys/fs/cgroup/memory", "memory.limit_in_bytes"}};
    g_autofree char *text = NULL;
    if (!g_file_get_contents("/proc/self/cgroup", &text, NULL, NULL))
        return INFINITY;

    double limit = INFINITY;
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line; line++) {
        g_auto(GStrv) parts = g_strsplit(*line, ":", 3);
        for (size_t v = 0; v < G_N_ELEMENTS(versions) && g_strv_length(parts) == 3; v++) {
            if (!g_str_equal(parts[1], versions[v].controller))
                continue;
            for (char *cut = strchr(parts[2], '\0'); cut; cut = strrchr(parts[2], '/')) {
                *cut = '\0';
                g_autofree char *path = g_build_filename(versions[v].root, parts[2], versions[v].file, NULL);
                limit = fmin(limit, number_in(path, ""));
            }
        }
    }
    return limit;
}

static double process_room(int resource, const char *used_key)
{
    struct rlimit limit;
    if (getrlimit(resource, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY)
        return INFINITY;
    return fmax((double)limit.rlim_cur - 1024 * number_in("/proc/self/status", used_key), 0);
}

static bool fits(double bytes, double room, const char *what, const char *where, GError **error)
{
    if (!(bytes > room))
        return true;
    return hc_fail(error, HC_BAD_INPUT,
                   "%s needs %.3g GB of memory %s, and %.3g GB is available; use a smaller grid, more nodes or "
                   "--precision single",
                   what, bytes / 1e9, where, room / 1e9);
}

bool hc_memory_check(double bytes, const char *what, GError **error)
{
    double node_bytes = bytes;
    MPI_Allreduce(MPI_IN_PLACE, &node_bytes, 1, MPI_DOUBLE, MPI_SUM, hc_job.node);
    const double node_room = fmin(1024 * number_in("/proc/meminfo", "MemAvailable:"), group_limit());
    const double rank_room = fmin(process_room(RLIMIT_AS, "VmSize:"), process_room(RLIMIT_DATA, "VmData:"));
    g_autofree char *node = g_strconcat("on ", g_get_host_name(), NULL);
    if (fits(node_bytes, node_room, what, node, error))
        fits(bytes, rank_room, what, "in a process that ulimit restricts", error);
    return hc_job_agree(error);
}

int64_t hc_memory_peak(void)
{
    int64_t bytes = (int64_t)fmax(1024 * number_in("/proc/self/status", "VmHWM:"), 0);
    hc_job_reduce(&bytes, 1, MPI_INT64_T, MPI_SUM);
    return bytes;
}
