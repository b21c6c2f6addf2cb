/* The calls of runtime/launch.h that the device solver makes, on the host: buffers are on the heap, where the
 * sanitizers guard them, and launches keep their geometry. */
#include "tests/gpu/emulated_launch.h"

#include "runtime/launch.h"
#include "tests/emulator.h"
#include "tests/unit.h"

extern const struct emulated_image team_f64, team_f32, thread_f64, thread_f32;
const struct hc_program hc_program_solver_team = {.images = {[HC_DOUBLE] = &team_f64, [HC_SINGLE] = &team_f32}};
const struct hc_program hc_program_solver_thread = {.images = {[HC_DOUBLE] = &thread_f64, [HC_SINGLE] = &thread_f32}};

struct hc_queue {
    struct hc_device device;
};

GArray *hc_devices_find(enum hc_worker_kind kind)
{
    const struct hc_device device = {
        .kind = kind, .name = "emulation", .most_threads = 1024, .memory_bytes = 1 << 30, .shared_bytes = 48 << 10};
    return g_array_append_val(g_array_new(FALSE, FALSE, sizeof device), device);
}

struct hc_queue *hc_queue_open(const struct hc_device *device, GError **error G_GNUC_UNUSED)
{
    return g_memdup2(&(struct hc_queue){*device}, sizeof(struct hc_queue));
}

void hc_queue_free(struct hc_queue *queue)
{
    g_free(queue);
}

const struct hc_device *hc_queue_device(const struct hc_queue *queue)
{
    return &queue->device;
}

bool hc_queue_wait(struct hc_queue *queue G_GNUC_UNUSED, GError **error G_GNUC_UNUSED)
{
    return true;
}

bool hc_queue_load(struct hc_queue *queue G_GNUC_UNUSED, const struct hc_program *program, enum hc_precision precision,
                   GError **error G_GNUC_UNUSED)
{
    return program->images[precision] != NULL;
}

/* What is undefined on a device starts as NaN. */
void *hc_buffer_new(struct hc_queue *queue G_GNUC_UNUSED, size_t bytes, const void *contents,
                    GError **error G_GNUC_UNUSED)
{
    return contents ? g_memdup2(contents, bytes) : memset(g_malloc(bytes), 0xff, bytes);
}

void hc_buffer_free(struct hc_queue *queue G_GNUC_UNUSED, void *buffer)
{
    g_free(buffer);
}

bool hc_buffer_read(struct hc_queue *queue G_GNUC_UNUSED, void *buffer, void *to, size_t bytes,
                    GError **error G_GNUC_UNUSED)
{
    memcpy(to, buffer, bytes);
    return true;
}

bool hc_launch(struct hc_queue *queue, const struct hc_launch *launch, GError **error G_GNUC_UNUSED)
{
    const struct emulated_image *image = launch->program->images[launch->precision];
    assert_in_range(launch->threads, 1, queue->device.most_threads);
    assert_in_range(launch->shared_bytes, 0, queue->device.shared_bytes);
    emulate_launch((int)launch->groups, launch->threads, launch->shared_bytes, image->run_thread, (void *)launch);
    return true;
}
