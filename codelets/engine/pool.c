#include "codelets/engine/pool.h"

#include <pthread.h>
#include <sched.h>

#include "runtime/calibration.h"
#include "runtime/stream.h"

static struct hc_pool pool;
static struct hc_calibration calibration;
static GMutex mutex;
static int members, awake;
static bool hosted; /* the host started StarPU */

static _Thread_local bool running_at_fork;
static bool orphaned;

static void before_fork(void)
{
    running_at_fork = orphaned || starpu_is_initialized();
}

static void in_child(void)
{
    orphaned = running_at_fork;
}

__attribute__((constructor)) static void watch_for_forks(void)
{
    pthread_atfork(before_fork, NULL, in_child);
}

bool hc_pool_is_orphaned(void)
{
    return orphaned;
}

static enum hc_worker_kind kind_of(int worker)
{
    const enum starpu_worker_archtype type = starpu_worker_get_type(worker);
    return type == STARPU_CUDA_WORKER ? HC_CUDA : type == STARPU_OPENCL_WORKER ? HC_OPENCL : HC_CPU;
}

void hc_pool_each_device(void (*function)(void *context), void *context)
{
    for (unsigned worker = 0; worker < starpu_worker_get_count(); worker++)
        if (kind_of((int)worker) != HC_CPU && hc_worker_kind_built(kind_of((int)worker)))
            starpu_execute_on_specific_workers(function, context, 1, &worker, "hetchem errand");
}

static void adopt_queue(void *error)
{
    const int worker = starpu_worker_get_id(), number = starpu_worker_get_devid(worker);
    const enum hc_worker_kind kind = kind_of(worker);
    g_autoptr(GArray) devices = hc_devices_find(kind);
    if ((guint)number >= devices->len) {
        hc_fail(error, HC_BAD_INPUT, "StarPU's %s device %d is not one that hetchem can use", hc_worker_kind_name(kind),
                number);
        return;
    }
    pool.queues[worker] = hc_queue_adopt(&g_array_index(devices, struct hc_device, number), hc_worker_stream(kind));
    pool.of_kind[kind]++;
}

static void drop_queue(void *unused G_GNUC_UNUSED)
{
    g_clear_pointer(&pool.queues[starpu_worker_get_id()], hc_queue_free);
}

static int callers_cores(void)
{
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : (int)g_get_num_processors();
}

/* StarPU takes these from the environment alone. Those that the user has not set are lent to it while it starts. Its
 * workers are left on the cores that the caller was given. */
static int init_with_environment(struct starpu_conf *conf)
{
    const char *const settings[][2] = {{"STARPU_SILENT", "1"},
                                       {"STARPU_WORKERS_NOBIND", "1"},
                                       {"STARPU_WORKERS_GETBIND", "0"},
                                       {"STARPU_PERF_MODEL_DIR", calibration.folder}};
    bool lent[G_N_ELEMENTS(settings)];
    for (size_t i = 0; i < G_N_ELEMENTS(settings); i++)
        lent[i] = !getenv(settings[i][0]) && setenv(settings[i][0], settings[i][1], 0) == 0;
    const int code = starpu_init(conf);
    for (size_t i = 0; i < G_N_ELEMENTS(settings); i++)
        if (lent[i])
            unsetenv(settings[i][0]);
    return code;
}

static bool start_starpu(int threads, GError **error)
{
    g_autoptr(GArray) gpus = hc_devices_find(HC_CUDA);
    struct starpu_conf conf;
    starpu_conf_init(&conf);
    conf.ncuda = conf.ncuda < 0 ? (int)gpus->len : MIN(conf.ncuda, (int)gpus->len);
    conf.nopencl = MAX(conf.nopencl, 0); /* it would find CUDA's GPUs again, so only STARPU_NOPENCL asks for it */
    /* Each device's driver takes a core, and so does the caller as it feeds them. */
    const int devices = conf.ncuda + conf.nopencl, spare = callers_cores() - devices - (devices > 0);
    if (conf.ncpus < 0)
        conf.ncpus = CLAMP(threads ? threads : spare, 0, STARPU_MAXCPUS);
    conf.reserve_ncpus = 0;
    conf.catch_signals = 0;
    if (!conf.sched_policy_name)
        conf.sched_policy_name = "eager";

    g_autofree char *hardware =
        g_strdup_printf("%d.%d-library-%ug-%do", STARPU_MAJOR_VERSION, STARPU_MINOR_VERSION, gpus->len, conf.nopencl);
    if (!hc_calibration_open(&calibration, hardware, error))
        return false;
    conf.bus_calibrate = calibration.missing;
    const int code = init_with_environment(&conf);
    hc_calibration_commit(&calibration, code == 0);
    if (code != 0)
        hc_calibration_close(&calibration);
    return code == 0 || hc_fail(error, HC_FAILED, "StarPU cannot start: %s", g_strerror(-code));
}

static void close_pool(void)
{
    hc_pool_each_device(drop_queue, NULL);
    starpu_shutdown();
    hc_calibration_close(&calibration);
    pool = (struct hc_pool){0};
}

static bool open_pool(int threads, GError **error)
{
    hosted = starpu_is_initialized();
    /* StarPU counts its starts, and stops at the last shutdown. */
    if (hosted ? starpu_init(NULL) != 0 && !hc_fail(error, HC_FAILED, "the host's StarPU cannot be joined")
               : !start_starpu(threads, error))
        return false;
    GError *cause = NULL;
    pool.of_kind[HC_CPU] = (int)starpu_cpu_worker_get_count();
    hc_pool_each_device(adopt_queue, &cause);
    if (pool.of_kind[HC_CPU] + pool.of_kind[HC_CUDA] + pool.of_kind[HC_OPENCL] == 0)
        hc_fail(&cause, HC_BAD_INPUT, "StarPU has no worker that this build of hetchem can use");
    if (cause) {
        g_propagate_error(error, cause);
        close_pool();
        return false;
    }
    if (!hosted)
        starpu_pause();
    return true;
}

const struct hc_pool *hc_pool_join(int threads, GError **error)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&mutex);
    if (members == 0 && !open_pool(threads, error))
        return NULL;
    members++;
    return &pool;
}

void hc_pool_leave(void)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&mutex);
    if (--members > 0)
        return;
    if (!hosted)
        starpu_resume();
    close_pool();
}

void hc_pool_wake(void)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&mutex);
    if (awake++ == 0 && !hosted)
        starpu_resume();
}

void hc_pool_rest(void)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&mutex);
    if (--awake == 0 && !hosted)
        starpu_pause();
}
