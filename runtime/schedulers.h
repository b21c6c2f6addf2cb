/* StarPU's policies that can run these tasks. */
#ifndef RUNTIME_SCHEDULERS_H
#define RUNTIME_SCHEDULERS_H

#include "base/error.h"

struct hc_scheduler {
    const char *name, *advice;
};

/* Up to a NULL name. */
extern const struct hc_scheduler hc_schedulers[];

/* Both return the table's own copy of a name, or NULL. */
const char *hc_scheduler_named(const char *name);
/* If asked is NULL: STARPU_SCHED, or else dmda for a job with devices and lws for one without. */
const char *hc_scheduler_choose(const char *asked, bool devices, GError **error);

#endif
