#include "runtime/workers.h"

#include <config.h>
#include <starpu.h>
#include <starpu_mpi.h>

#include "runtime/calibration.h"
#include "runtime/job.h"
#include "runtime/placement.h"
#include "runtime/stream.h"

/* Tasks on different streams share the GPU, so tiles small enough for a core still fill it (docs/gpu.md). */
#define STREAMS_PER_GPU 4
enum { GPU_IN_CORES = 32 };

struct hc_workers hc_workers;
static struct hc_calibration calibration;
static bool running;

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

static bool choose_scheduler(const char *name, bool devices, GError **error)
{
    const char *source = name ? "--scheduler" : "STARPU_SCHED";
    name = name ? name : g_getenv("STARPU_SCHED");
    name = name && *name ? name : devices ? "dmda" : "lws";
    g_autoptr(GString) offered = g_string_new(NULL);
    for (const struct hc_scheduler *scheduler = hc_schedulers; scheduler->name; scheduler++) {
        if (g_str_equal(name, scheduler->name))
            hc_workers.scheduler = scheduler->name;
        g_string_append_printf(offered, "%s%s", offered->len ? ", " : "", scheduler->name);
    }
    return hc_workers.scheduler ||
           hc_fail(error, HC_BAD_INPUT, "%s is one of %s; not '%s'", source, offered->str, name);
}

static int devices_of_kind(const struct hc_placement *placement, enum hc_worker_kind kind, unsigned *numbers)
{
    int count = 0;
    for (guint i = 0; i < placement->devices->len; i++) {
        const struct hc_device *device = &g_array_index(placement->devices, struct hc_device, i);
        if (device->kind == kind)
            numbers[count++] = device->number;
    }
    return count;
}

/* Collective. Devices that were asked for must exist somewhere in the job. */
static bool check_devices(const struct hc_worker_options *options, const struct starpu_conf *conf, GError **error)
{
    int found[HC_WORKER_KINDS] = {[HC_CUDA] = conf->ncuda, [HC_OPENCL] = conf->nopencl};
    hc_job_reduce(found, HC_WORKER_KINDS, MPI_INT, MPI_SUM);
    if (options->most[HC_CUDA] > 0 && !hc_worker_kind_built(HC_CUDA))
        return hc_fail(error, HC_BAD_INPUT,
                       "--gpus: this hetchem was built without CUDA; docs/gpu.md says how to add it");
    if (options->most[HC_CUDA] > 0 && !found[HC_CUDA])
        return hc_fail(error, HC_BAD_INPUT,
                       "--gpus: no rank of this job sees a CUDA GPU; check nvidia-smi and CUDA_VISIBLE_DEVICES");
    if (options->most[HC_OPENCL] > 0 && !hc_worker_kind_built(HC_OPENCL))
        return hc_fail(error, HC_BAD_INPUT, "--opencl: this hetchem was built without OpenCL");
    if (options->most[HC_OPENCL] > 0 && !found[HC_OPENCL])
        return hc_fail(error, HC_BAD_INPUT,
                       "--opencl: no rank of this job sees an OpenCL device; pocl-opencl-icd gives one on the CPU");
    return conf->ncpus + conf->ncuda + conf->nopencl > 0 ||
           hc_fail(error, HC_BAD_INPUT, "--cpus 0 leaves rank %d with no worker, since it has no device", hc_job.rank);
}

/* A device's driver thread takes a core, unless --cpus says otherwise. */
static void count_workers(const struct hc_worker_options *options, const struct hc_placement *placement,
                          struct starpu_conf *conf)
{
    conf->ncuda = devices_of_kind(placement, HC_CUDA, conf->workers_cuda_gpuid);
    conf->nopencl = devices_of_kind(placement, HC_OPENCL, conf->workers_opencl_gpuid);
    conf->use_explicit_workers_cuda_gpuid = conf->ncuda > 0;
    conf->use_explicit_workers_opencl_gpuid = conf->nopencl > 0;

    const int cores = (int)placement->cores->len, asked = options->most[HC_CPU];
    const int wanted = asked == HC_AS_GIVEN ? MAX(cores - conf->ncuda - conf->nopencl, 0) : MIN(asked, cores);
    conf->ncpus = MIN(wanted, STARPU_MAXCPUS);
    conf->reserve_ncpus = 0;

    if (wanted > STARPU_MAXCPUS)
        hc_workers.advice = g_strdup_printf("this StarPU has room for %d of the rank's %d cores; start more ranks",
                                            STARPU_MAXCPUS, wanted);
    else if (placement->crowded)
        hc_workers.advice = g_strdup("there are more ranks than cores, so they take turns");
    else if (asked > cores || (asked == HC_AS_GIVEN && hc_job.node_ranks == 1 && cores < placement->node_cores))
        hc_workers.advice =
            g_strdup_printf("rank %d was given %d of its node's %d cores%s", hc_job.rank, cores, placement->node_cores,
                            cores < placement->node_cores ? "; see mpirun's --bind-to and --map-by" : "");
}

/* Workers are pinned only when they fill the rank's cores exactly: otherwise the kernel knows better. */
static bool bind_workers(const struct hc_placement *placement, struct starpu_conf *conf)
{
    const guint cores = placement->cores->len;
    conf->use_explicit_workers_bindid = 1;
    for (guint i = 0; i < STARPU_NMAXWORKERS; i++)
        conf->workers_bindid[i] = g_array_index(placement->cores, unsigned, i % cores);
    const bool bind = !placement->crowded && !conf->nopencl && conf->ncpus + conf->ncuda == (int)cores;
    g_setenv("STARPU_WORKERS_NOBIND", bind ? "0" : "1", FALSE);
    g_setenv("STARPU_WORKERS_GETBIND", "0", TRUE);
    g_setenv("STARPU_MPI_NOBIND", "1", FALSE);
    return g_str_equal(g_getenv("STARPU_WORKERS_NOBIND"), "0");
}

/* Settings that StarPU takes only from the environment, or lets the environment override. Returns a name for the
 * hardware that StarPU will see, to be freed. */
static char *prepare_environment(const struct starpu_conf *conf, int node_cores)
{
    static const char *const overrides[] = {"STARPU_NCPU",    "STARPU_NCPUS", "STARPU_NCUDA",
                                            "STARPU_NOPENCL", "STARPU_SCHED", "STARPU_RESERVE_NCPU"};
    for (size_t i = 0; i < G_N_ELEMENTS(overrides); i++)
        g_unsetenv(overrides[i]);
    g_setenv("STARPU_SILENT", "1", FALSE);
    g_setenv("STARPU_HOSTNAME", "node", TRUE);
    g_setenv("STARPU_NWORKER_PER_CUDA", G_STRINGIFY(STREAMS_PER_GPU), FALSE);

    /* StarPU opens and times every device that it can see, used or not. */
    if (!conf->nopencl)
        g_setenv("OCL_ICD_VENDORS", "/dev/null", TRUE);
    g_autoptr(GArray) opencl = conf->nopencl ? hc_devices_find(HC_OPENCL) : NULL;
    g_autoptr(GArray) cuda = hc_devices_find(HC_CUDA);
    const bool on_cores = opencl && g_array_index(opencl, struct hc_device, 0).emulated;
    g_setenv("STARPU_OPENCL_ONLY_ON_CPUS", on_cores ? "1" : "0", TRUE);
    g_unsetenv("STARPU_OPENCL_ON_CPUS");
    return g_strdup_printf("%d.%d-%dc-%ug-%uo", STARPU_MAJOR_VERSION, STARPU_MINOR_VERSION, node_cores, cuda->len,
                           opencl ? opencl->len : 0);
}

static unsigned rest(void *unused G_GNUC_UNUSED)
{
    hc_job_nap();
    return 1;
}

static bool start_starpu(struct starpu_conf *conf, int node_cores, GError **error)
{
    g_autofree char *hardware = prepare_environment(conf, node_cores);
    if (!hc_calibration_open(&calibration, hardware, error))
        return false;
    g_setenv("STARPU_PERF_MODEL_DIR", calibration.folder, TRUE);
    hc_workers.calibration = calibration.folder;

    conf->sched_policy_name = hc_workers.scheduler;
    conf->bus_calibrate = calibration.missing;
    conf->catch_signals = 0;
    conf->will_use_mpi = 1;
    const int code = starpu_init(conf);
    hc_calibration_commit(&calibration, code == 0);
    if (code != 0)
        return hc_fail(error, HC_FAILED, "StarPU cannot start on %s: %s", g_get_host_name(), g_strerror(-code));
    running = true;
    starpu_idle_hook_register(rest, NULL);
    starpu_profiling_status_set(STARPU_PROFILING_ENABLE);
    return true;
}

static void describe_workers(const struct hc_placement *placement, bool bound)
{
    hc_workers.count = (int)starpu_worker_get_count();
    hc_workers.each = g_new0(struct hc_worker, hc_workers.count);
    for (int number = 0; number < hc_workers.count; number++) {
        struct hc_worker *worker = &hc_workers.each[number];
        const enum starpu_worker_archtype type = starpu_worker_get_type(number);
        worker->kind = type == STARPU_CUDA_WORKER ? HC_CUDA : type == STARPU_OPENCL_WORKER ? HC_OPENCL : HC_CPU;
        worker->core = bound ? starpu_worker_get_bindid(number) : -1;
        hc_workers.of_kind[worker->kind]++;
        for (guint i = 0; i < placement->devices->len; i++) {
            const struct hc_device *device = &g_array_index(placement->devices, struct hc_device, i);
            if (device->kind == worker->kind && device->number == starpu_worker_get_devid(number))
                worker->device = *device;
        }
    }
    hc_workers.speed = hc_workers.of_kind[HC_CPU];
    for (guint i = 0; i < placement->devices->len; i++)
        hc_workers.speed += g_array_index(placement->devices, struct hc_device, i).emulated ? 1 : GPU_IN_CORES;
}

static bool adopt_queue(int number, void *context G_GNUC_UNUSED, GError **error G_GNUC_UNUSED)
{
    struct hc_worker *worker = &hc_workers.each[number];
    worker->queue = hc_queue_adopt(&worker->device, hc_worker_stream(worker->kind));
    return true;
}

static bool drop_queue(int number, void *context G_GNUC_UNUSED, GError **error G_GNUC_UNUSED)
{
    g_clear_pointer(&hc_workers.each[number].queue, hc_queue_free);
    return true;
}

bool hc_workers_start(const struct hc_worker_options *options, GError **error)
{
    /* By default a GPU is driven through CUDA, unless OpenCL was asked for, which would find the same GPU. */
    const int opencl = CLAMP(options->most[HC_OPENCL], 0, STARPU_MAXOPENCLDEVS);
    const int cuda = options->most[HC_CUDA] != HC_AS_GIVEN ? options->most[HC_CUDA] : opencl ? 0 : INT_MAX;
    struct hc_placement placement;
    hc_placement_find((int[]){[HC_CUDA] = MIN(cuda, STARPU_MAXCUDADEVS), [HC_OPENCL] = opencl}, &placement);

    hc_workers.priorities = !options->no_priorities;
    for (int i = 0; i < 2; i++)
        if (options->dmda_weights[i] > 0)
            g_setenv(
                i ? "STARPU_SCHED_BETA" : "STARPU_SCHED_ALPHA",
                g_ascii_dtostr((char[G_ASCII_DTOSTR_BUF_SIZE]){0}, G_ASCII_DTOSTR_BUF_SIZE, options->dmda_weights[i]),
                TRUE);

    struct starpu_conf conf;
    starpu_conf_init(&conf);
    count_workers(options, &placement, &conf);
    const bool bound = bind_workers(&placement, &conf);
    const bool any_device = hc_job_max(placement.devices->len) > 0;
    if (check_devices(options, &conf, error))
        choose_scheduler(options->scheduler, any_device, error);
    if (hc_job_agree(error) && start_starpu(&conf, placement.node_cores, error))
        describe_workers(&placement, bound);
    hc_placement_clear(&placement);
    if (running)
        starpu_mpi_init_comm(NULL, NULL, 0, MPI_COMM_WORLD);
    return hc_job_agree(error) && hc_workers_each_device(adopt_queue, NULL, error);
}

void hc_workers_stop(void)
{
    if (running) {
        hc_workers_each_device(drop_queue, NULL, NULL);
        starpu_mpi_shutdown();
        starpu_shutdown();
    }
    running = false;
    hc_calibration_close(&calibration);
    g_free(hc_workers.each);
    g_free(hc_workers.advice);
    hc_workers = (struct hc_workers){0};
}

int hc_worker_self(void)
{
    return starpu_worker_get_id();
}

struct errand {
    bool (*function)(int worker, void *context, GError **error);
    void *context;
    GError **error;
};

static void run_errand(void *argument)
{
    const struct errand *errand = argument;
    errand->function(hc_worker_self(), errand->context, errand->error);
}

bool hc_workers_each_device(bool (*function)(int worker, void *context, GError **error), void *context, GError **error)
{
    g_autoptr(GError) failure = NULL;
    struct errand errand = {function, context, &failure};
    for (unsigned worker = 0; worker < (unsigned)hc_workers.count && !failure; worker++)
        if (hc_workers.each[worker].kind != HC_CPU)
            starpu_execute_on_specific_workers(run_errand, &errand, 1, &worker, "errand");
    return !failure || hc_fail(error, failure->code, "%s", failure->message);
}

static bool load_program(int worker, void *context, GError **error)
{
    const struct hc_launch *wanted = context;
    return hc_queue_load(hc_workers.each[worker].queue, wanted->program, wanted->precision, error);
}

bool hc_workers_load(const struct hc_program *program, enum hc_precision precision, GError **error)
{
    return hc_workers_each_device(load_program, &(struct hc_launch){.program = program, .precision = precision}, error);
}
