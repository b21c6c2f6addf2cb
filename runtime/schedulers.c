#include "runtime/schedulers.h"

const struct hc_scheduler hc_schedulers[] = {
    {"lws", "work stealing from the nearest worker; the default without a device"},
    {"ws", "work stealing from any worker"},
    {"eager", "one queue, first come first served"},
    {"prio", "one queue, halos first"},
    {"random", "a random worker; a baseline to compare with"},
    {"dm", "the worker expected to finish first, ignoring transfers"},
    {"dmda", "the worker expected to finish first, transfers included; the default with a device"},
    {"dmdar", "dmda, taking first the tasks whose data has arrived"},
    {"dmdas", "dmda, taking halos first"},
    {"dmdasd", "dmdas, also counting priorities as it chooses the worker"},
    {"modular-eager", "eager, built from StarPU's components"},
    {"modular-prio", "prio, built from StarPU's components"},
    {"modular-ws", "ws, built from StarPU's components"},
    {"modular-heft", "like dmdas, but it chooses the worker as late as it can"},
    {"modular-heft-prio", "modular-heft, with a queue for each priority"},
    {"modular-heft2", "modular-heft, choosing among several tasks at once"},
    {"modular-eager-prefetching", "modular-eager, fetching a task's data early"},
    {"modular-eager-prio", "modular-eager, halos first"},
    {"modular-prio-prefetching", "modular-prio, fetching a task's data early"},
    {"modular-random", "random, built from StarPU's components"},
    {"modular-random-prio", "modular-random, halos first"},
    {"modular-random-prefetching", "modular-random, fetching a task's data early"},
    {"modular-random-prio-prefetching", "modular-random, with both"},
    {"dmdap", "dmda, with a queue for each priority"},
    {NULL, NULL},
};

const char *hc_scheduler_named(const char *name)
{
    const struct hc_scheduler *scheduler = hc_schedulers;
    while (scheduler->name && !g_str_equal(name, scheduler->name))
        scheduler++;
    return scheduler->name;
}

const char *hc_scheduler_choose(const char *asked, bool devices, GError **error)
{
    const char *name = asked ? asked : g_getenv("STARPU_SCHED");
    const char *chosen = hc_scheduler_named(name && *name ? name : devices ? "dmda" : "lws");
    if (chosen)
        return chosen;
    g_autoptr(GString) offered = g_string_new(NULL);
    for (const struct hc_scheduler *scheduler = hc_schedulers; scheduler->name; scheduler++)
        g_string_append_printf(offered, "%s%s", offered->len ? ", " : "", scheduler->name);
    hc_fail(error, HC_BAD_INPUT, "%s is one of %s; not '%s'", asked ? "--scheduler" : "STARPU_SCHED", offered->str,
            name);
    return NULL;
}
