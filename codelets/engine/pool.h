/* StarPU's workers, as all the solvers of a process share them. A StarPU that the host has started is taken as it is;
 * otherwise the first solver starts one and the last stops it. */
#ifndef CODELETS_ENGINE_POOL_H
#define CODELETS_ENGINE_POOL_H

#include <starpu.h>

#include "runtime/launch.h"

struct hc_pool {
    int of_kind[HC_WORKER_KINDS];
    struct hc_queue *queues[STARPU_NMAXWORKERS]; /* by StarPU's numbers; NULL for a core */
};

/* Whether this process was forked while StarPU ran. It then has no workers, and may call nothing else here. */
bool hc_pool_is_orphaned(void);

/* threads is the number of CPU workers, or 0 for the cores that the caller has. Returns NULL on an error. */
const struct hc_pool *hc_pool_join(int threads, GError **error);
void hc_pool_leave(void);

/* Idle workers spin, so they run only between these two, and leave the cores to the host meanwhile. */
void hc_pool_wake(void);
void hc_pool_rest(void);

/* Runs the function on each device worker's own thread, one after another. The pool must be awake. */
void hc_pool_each_device(void (*function)(void *context), void *context);

#endif
