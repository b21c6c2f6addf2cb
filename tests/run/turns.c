/* A policy that deals tasks to the workers in turn, and chemistry's on their own, so that every worker gets some. */
#include <string.h>

#include <starpu.h>

static void start(unsigned context)
{
    (void)context;
}

static int push(struct starpu_task *task)
{
    static _Atomic unsigned turns[2];
    const char *name = starpu_task_get_name(task);
    _Atomic unsigned *turn = &turns[name && strcmp(name, "chemistry") == 0];
    unsigned worker = (*turn)++ % starpu_worker_get_count();
    while (!starpu_worker_can_execute_task(worker, task, 0))
        worker = (worker + 1) % starpu_worker_get_count();
    return starpu_push_local_task((int)worker, task, 1);
}

static struct starpu_task *pop(unsigned context)
{
    (void)context;
    return NULL;
}

#if STARPU_MINOR_VERSION < 4
struct starpu_sched_policy *starpu_get_sched_lib_policy(const char *name);
#endif

struct starpu_sched_policy *starpu_get_sched_lib_policy(const char *name)
{
    static struct starpu_sched_policy policy = {
        .policy_name = "turns", .init_sched = start, .push_task = push, .pop_task = pop};
    return strcmp(name, policy.policy_name) == 0 ? &policy : NULL;
}
