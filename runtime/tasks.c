#include "runtime/tasks.h"

#include <config.h>
#include <starpu_mpi.h>

#include "runtime/job.h"
#include "runtime/speeds.h"

enum { TASK_BYTES = 8192 }; /* about what StarPU allocates for a task and its handles */

/* StarPU's form of a codelet, and its measured speeds. */
struct entry {
    struct starpu_codelet starpu;
    struct starpu_perfmodel model;
    struct hc_speed speeds[HC_WORKER_KINDS];
};

/* A task's cl_arg. */
struct parcel {
    struct hc_task task;
    struct entry *entry;
    max_align_t arguments[];
};

static struct {
    char *label;
    double origin; /* StarPU's clock at hc_tasks_start, in us */
    GKeyFile *saved_speeds;
    GHashTable *entries; /* by struct hc_codelet; only the submitting thread uses the table */
    _Atomic int running_on_cpus;

    GMutex mutex; /* guards what follows, and the speeds */
    GCond released;
    size_t held_bytes;
    GError *failure;
    struct hc_tally *tallies;
    GArray *events;
    guint most_events;
} tasks;

static void run_on_cpu(void *interfaces[], void *argument)
{
    const struct parcel *parcel = argument;
    void *buffers[HC_MOST_BUFFERS] = {0};
    for (int i = 0; i < HC_MOST_BUFFERS; i++)
        if (parcel->task.data[i].handle)
            buffers[i] = (void *)((struct starpu_vector_interface *)*interfaces++)->ptr;
    hc_job_note_busy(++tasks.running_on_cpus == hc_workers.count);
    parcel->task.codelet->on_cpu(buffers, parcel->arguments);
    tasks.running_on_cpus--;
    hc_job_note_busy(false);
}

static void run_on_device(void *interfaces[], void *argument)
{
    const struct parcel *parcel = argument;
    const struct hc_worker *worker = &hc_workers.each[hc_worker_self()];
    void *buffers[HC_MOST_BUFFERS] = {0};
    for (int i = 0; i < HC_MOST_BUFFERS; i++) {
        const struct starpu_vector_interface *vector = parcel->task.data[i].handle ? *interfaces++ : NULL;
        if (vector)
            buffers[i] = (void *)(worker->kind == HC_CUDA ? vector->ptr : vector->dev_handle);
    }
    g_autoptr(GError) error = NULL;
    /* StarPU would poll for the end, on a core that an emulated device needs. */
    if (hc_tasks_check(NULL) && parcel->task.codelet->on_device(worker->queue, buffers, parcel->arguments, &error) &&
        worker->device.emulated)
        hc_queue_wait(worker->queue, &error);
    if (error) {
        g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&tasks.mutex);
        hc_fail(&tasks.failure, HC_FAILED, "%s", error->message);
    }
}

/* For dmda and its kin. */
static double expected_microseconds(struct starpu_task *task, struct starpu_perfmodel_arch *arch,
                                    unsigned implementation G_GNUC_UNUSED)
{
    const struct parcel *parcel = task->cl_arg;
    const struct hc_worker *worker = &hc_workers.each[starpu_worker_get_by_type(arch->devices[0].type, 0)];
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&tasks.mutex);
    return 1 + 1e6 * parcel->task.work *
                   hc_speed_expect(parcel->entry->speeds, worker, parcel->task.codelet->nominal_seconds);
}

static void account(void *argument)
{
    const struct parcel *parcel = argument;
    struct starpu_profiling_task_info *times = starpu_task_get_current()->profiling_info;
    const double seconds = 1e-6 * starpu_timing_timespec_delay_us(&times->start_time, &times->end_time);
    const enum hc_worker_kind kind = hc_workers.each[times->workerid].kind;

    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&tasks.mutex);
    const struct hc_codelet *codelet = parcel->task.codelet;
    const double start = 1e-6 * (starpu_timing_timespec_to_us(&times->start_time) - tasks.origin);
    struct hc_tally *tally = &tasks.tallies[times->workerid];
    tally->first_start = tally->tasks++ ? tally->first_start : start;
    tally->last_end = start + seconds;
    tally->seconds[codelet->phase] += seconds;
    tally->nominal_seconds += parcel->task.work * codelet->nominal_seconds;
    if (hc_workers.count > hc_workers.of_kind[HC_CPU])
        tally->transfer_seconds += MAX(
            1e-6 * starpu_timing_timespec_delay_us(&times->acquire_data_start_time, &times->acquire_data_end_time), 0);
    if (tasks.events->len < tasks.most_events)
        g_array_append_vals(tasks.events, &(struct hc_event){codelet->name, times->workerid, start, seconds}, 1);
    hc_speed_record(&parcel->entry->speeds[kind], kind, seconds, parcel->task.work);
    tasks.held_bytes -= TASK_BYTES + parcel->task.held_bytes;
    g_cond_signal(&tasks.released);
}

static struct entry *entry_of(const struct hc_codelet *codelet)
{
    struct entry *entry = g_hash_table_lookup(tasks.entries, codelet);
    if (entry)
        return entry;
    entry = g_new0(struct entry, 1);
    entry->model.type = STARPU_PER_ARCH;
    entry->model.symbol = g_strdup(codelet->name); /* unloading frees it */
    entry->model.arch_cost_function = expected_microseconds;
    entry->starpu.name = codelet->name;
    entry->starpu.model = &entry->model;
    entry->starpu.nbuffers = STARPU_VARIABLE_NBUFFERS;
    entry->starpu.cpu_funcs[0] = run_on_cpu;
    if (codelet->on_device) {
        entry->starpu.cuda_funcs[0] = entry->starpu.opencl_funcs[0] = run_on_device;
        entry->starpu.cuda_flags[0] = STARPU_CUDA_ASYNC;
        entry->starpu.opencl_flags[0] = STARPU_OPENCL_ASYNC;
    }
    hc_speeds_get(tasks.saved_speeds, codelet->name, entry->speeds);
    g_hash_table_insert(tasks.entries, (void *)codelet, entry);
    return entry;
}

static void run_here(const struct hc_task *task)
{
    void *buffers[HC_MOST_BUFFERS] = {0};
    for (int i = 0; i < HC_MOST_BUFFERS; i++) {
        if (task->data[i].handle) {
            starpu_data_acquire(task->data[i].handle, task->data[i].mode);
            buffers[i] = (void *)starpu_vector_get_local_ptr(task->data[i].handle);
        }
    }
    task->codelet->on_cpu(buffers, task->arguments);
    for (int i = 0; i < HC_MOST_BUFFERS; i++)
        if (task->data[i].handle)
            starpu_data_release(task->data[i].handle);
}

void hc_task_submit(const struct hc_task *task)
{
    if (!task->codelet->on_device && !hc_workers.of_kind[HC_CPU]) {
        run_here(task);
        return;
    }
    struct parcel *parcel = g_malloc(sizeof *parcel + task->argument_bytes);
    *parcel = (struct parcel){*task, entry_of(task->codelet)};
    memcpy(parcel->arguments, task->arguments, task->argument_bytes);

    struct starpu_task *submitted = starpu_task_create();
    submitted->cl = &parcel->entry->starpu;
    submitted->cl_arg = submitted->callback_arg = parcel;
    submitted->cl_arg_free = 1;
    submitted->callback_func = account;
    submitted->priority = hc_workers.priorities ? MIN((int)task->priority, starpu_sched_get_max_priority()) : 0;
    for (int i = 0; i < HC_MOST_BUFFERS; i++) {
        if (task->data[i].handle) {
            submitted->handles[submitted->nbuffers] = task->data[i].handle;
            submitted->modes[submitted->nbuffers++] = task->data[i].mode;
        }
    }
    g_mutex_lock(&tasks.mutex);
    tasks.held_bytes += TASK_BYTES + task->held_bytes;
    g_mutex_unlock(&tasks.mutex);
    const int code = starpu_task_submit(submitted);
    STARPU_CHECK_RETURN_VALUE(code, "starpu_task_submit");
}

void hc_tasks_throttle(size_t bytes)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&tasks.mutex);
    while (tasks.held_bytes > bytes)
        g_cond_wait(&tasks.released, &tasks.mutex);
}

void hc_tasks_wait(void)
{
    starpu_task_wait_for_all();
    starpu_mpi_wait_for_all(MPI_COMM_WORLD);
}

bool hc_tasks_check(GError **error)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&tasks.mutex);
    return !tasks.failure || hc_fail(error, HC_FAILED, "%s", tasks.failure->message);
}

struct hc_tally hc_tasks_tally(int worker)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&tasks.mutex);
    return tasks.tallies[worker];
}

void hc_tasks_trace(guint most_events)
{
    tasks.most_events = most_events;
}

const GArray *hc_tasks_events(void)
{
    return tasks.events;
}

void hc_tasks_start(const char *label)
{
    tasks.origin = starpu_timing_now();
    tasks.events = g_array_new(FALSE, FALSE, sizeof(struct hc_event));
    tasks.most_events = 0;
    /* A stream's speed depends on how many share the GPU. */
    tasks.label = g_strdup_printf("%s %d %s", label, hc_workers.of_kind[HC_CUDA], hc_workers.each[0].device.name);
    tasks.saved_speeds = hc_speeds_load(tasks.label);
    tasks.entries = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    tasks.tallies = g_new0(struct hc_tally, hc_workers.count);
}

void hc_tasks_stop(void)
{
    if (!tasks.entries)
        return;
    hc_tasks_wait();
    GHashTableIter place;
    g_hash_table_iter_init(&place, tasks.entries);
    for (struct entry *entry; g_hash_table_iter_next(&place, NULL, (void **)&entry);) {
        hc_speeds_set(tasks.saved_speeds, entry->starpu.name, entry->speeds);
        starpu_perfmodel_unload_model(&entry->model);
    }
    /* A device that shares the cores has no speed of its own to keep. */
    if (hc_workers.each[0].kind != HC_CPU && !hc_workers.each[0].device.emulated && !tasks.failure)
        hc_speeds_save(tasks.saved_speeds, tasks.label);
    g_clear_pointer(&tasks.entries, g_hash_table_unref);
    g_clear_pointer(&tasks.saved_speeds, g_key_file_unref);
    g_clear_pointer(&tasks.label, g_free);
    g_clear_pointer(&tasks.events, g_array_unref);
    g_clear_pointer(&tasks.tallies, g_free);
    g_clear_error(&tasks.failure);
}
