#include "runtime/workers.h"

#include <config.h>
#include <starpu.h>
#include <starpu_mpi.h>

#include "runtime/calibration.h"
#include "runtime/job.h"
#include "runtime/placement.h"
#include "runtime/schedulers.h"
#include "runtime/stream.h"

/* Tasks on different streams share the GPU, so tiles small enough for a core still fill it (docs/gpu.md). */
#define STREAMS_PER_GPU 4
enum { GPU_IN_CORES = 32 };

struct hc_workers hc_workers;
static struct hc_calibration calibration;
static bool running, messaging; /* StarPU, and StarPU-MPI */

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
    if (options->most[HC_CUDA] > 0 && !found[HC_CUDA]) {
        g_autofree char *reason = hc_cuda_fault();
        return hc_fail(error, HC_BAD_INPUT,
                       "--gpus: no rank of this job sees a CUDA GPU%s%s; check nvidia-smi and CUDA_VISIBLE_DEVICES",
                       reason ? ": " : "", reason ? reason : "");
    }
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
        if (number > 0 && worker->kind != HC_CPU && worker[-1].kind == worker->kind &&
            worker[-1].device.number == worker->device.number)
            worker->stream = worker[-1].stream + 1;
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

static void select_gpu(void *device)
{
    hc_cuda_select(device);
}

/* This thread pins stores, and StarPU pins halos on any core's. Left alone, each would do so through the node's first
 * GPU, and open a context there though it is another rank's. StarPU-MPI's thread selects the rank's GPU itself. */
static void turn_threads_to_own_gpu(void)
{
    if (!hc_workers.of_kind[HC_CUDA])
        return;
    struct hc_device *gpu = &hc_workers.each[starpu_worker_get_by_type(STARPU_CUDA_WORKER, 0)].device;
    select_gpu(gpu);
    starpu_execute_on_each_worker(select_gpu, gpu, STARPU_CPU);
}

static void place(const struct hc_worker_options *options, struct hc_placement *placement)
{
    /* By default a GPU is driven through CUDA, unless OpenCL was asked for, which would find the same GPU. */
    const int opencl = CLAMP(options->most[HC_OPENCL], 0, STARPU_MAXOPENCLDEVS);
    const int cuda = options->most[HC_CUDA] != HC_AS_GIVEN ? options->most[HC_CUDA] : opencl ? 0 : INT_MAX;
    /* StarPU would open and time them. CUDA reads this at its first call, and NVIDIA's OpenCL heeds it too. */
    if (!cuda && !opencl)
        g_setenv("CUDA_VISIBLE_DEVICES", "", TRUE);
    hc_placement_find((int[]){[HC_CUDA] = MIN(cuda, STARPU_MAXCUDADEVS), [HC_OPENCL] = opencl}, placement);
}

static void set_dmda_weight(const char *variable, double weight)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    if (weight > 0)
        g_setenv(variable, g_ascii_dtostr(text, sizeof text, weight), TRUE);
}

bool hc_workers_start(const struct hc_worker_options *options, GError **error)
{
    struct hc_placement placement;
    place(options, &placement);
    hc_workers.priorities = !options->no_priorities;
    set_dmda_weight("STARPU_SCHED_ALPHA", options->dmda_weights[0]);
    set_dmda_weight("STARPU_SCHED_BETA", options->dmda_weights[1]);

    struct starpu_conf conf;
    starpu_conf_init(&conf);
    count_workers(options, &placement, &conf);
    const bool bound = bind_workers(&placement, &conf);
    const bool any_device = hc_job_max(placement.devices->len) > 0;
    if (check_devices(options, &conf, error))
        hc_workers.scheduler = hc_scheduler_choose(options->scheduler, any_device, error);
    if (hc_job_agree(error) && start_starpu(&conf, placement.node_cores, error)) {
        describe_workers(&placement, bound);
        turn_threads_to_own_gpu();
    }
    hc_placement_clear(&placement);
    /* All ranks start StarPU-MPI or none does: in a StarPU built with FxT, that holds a barrier. */
    if (!hc_job_agree(error))
        return false;
    starpu_mpi_init_comm(NULL, NULL, 0, MPI_COMM_WORLD);
    messaging = true;
    return hc_workers_each_device(adopt_queue, NULL, error);
}

void hc_workers_stop(void)
{
    if (messaging) {
        hc_workers_each_device(drop_queue, NULL, NULL);
        starpu_mpi_shutdown();
    }
    if (running)
        starpu_shutdown();
    running = messaging = false;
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
