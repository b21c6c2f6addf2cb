/* A scheduling policy of your own. Each tile has a home core, whose cache then keeps it. A worker takes its own tiles'
 * tasks first, and otherwise the oldest task that it can run.
 *
 *     make && STARPU_SCHED_LIB=$PWD/libhome.so hetchem --scheduler home
 */
#include <pthread.h>
#include <string.h>

#include <starpu.h>

enum { LOOK_AHEAD = 64 }; /* tasks that a worker looks through for one of its own */

static struct starpu_task_list ready;
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

/* hetchem gives a tile's arrays its number as their one coordinate. Halos have none. */
static int home_of(struct starpu_task *task)
{
    int tile = 0;
    for (unsigned i = 0; i < STARPU_TASK_GET_NBUFFERS(task); i++)
        starpu_data_get_coordinates_array(STARPU_TASK_GET_HANDLE(task, i), 1, &tile);
    const int cores = (int)starpu_cpu_worker_get_count();
    return cores ? starpu_worker_get_by_type(STARPU_CPU_WORKER, tile % cores) : 0;
}

static void start(unsigned context)
{
    (void)context;
    starpu_task_list_init(&ready);
}

/* StarPU's workers poll unless it was configured with --enable-blocking-drivers, so none needs waking. */
static int push(struct starpu_task *task)
{
    pthread_mutex_lock(&mutex);
    starpu_task_list_push_back(&ready, task);
    starpu_push_task_end(task);
    pthread_mutex_unlock(&mutex);
    return 0;
}

static struct starpu_task *pop(unsigned context)
{
    (void)context;
    const int worker = starpu_worker_get_id();
    struct starpu_task *chosen = NULL;
    if (pthread_mutex_trylock(&mutex) != 0)
        return NULL;
    int seen = 0;
    for (struct starpu_task *task = starpu_task_list_begin(&ready); task && seen < LOOK_AHEAD;
         task = starpu_task_list_next(task)) {
        if (!starpu_worker_can_execute_task(worker, task, 0))
            continue;
        const int at_home = home_of(task) == worker;
        chosen = at_home || !chosen ? task : chosen;
        seen = at_home ? LOOK_AHEAD : seen + 1;
    }
    if (chosen)
        starpu_task_list_erase(&ready, chosen);
    pthread_mutex_unlock(&mutex);
    return chosen;
}

static struct starpu_sched_policy home = {.policy_name = "home",
                                          .policy_description = "each tile's tasks on the same core, if that is free",
                                          .init_sched = start,
                                          .push_task = push,
                                          .pop_task = pop,
                                          .worker_type = STARPU_WORKER_LIST};

/* StarPU 1.4 declares these two, and 1.3 does not. */
#if STARPU_MINOR_VERSION < 4
struct starpu_sched_policy *starpu_get_sched_lib_policy(const char *name);
struct starpu_sched_policy **starpu_get_sched_lib_policies(void);
#endif

struct starpu_sched_policy *starpu_get_sched_lib_policy(const char *name)
{
    return strcmp(name, home.policy_name) == 0 ? &home : NULL;
}

struct starpu_sched_policy **starpu_get_sched_lib_policies(void)
{
    static struct starpu_sched_policy *all[] = {&home, NULL};
    return all;
}
