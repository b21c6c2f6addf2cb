/* The calls of runtime/launch.h that the device solver makes, on the host: buffers are on the heap, where the
 * sanitizers guard them, and launches keep their geometry. */
#include "tests/gpu/emulated_launch.h"

#define HC_EMULATED
#include <hetchem/vector/device.h>

#include "mechanisms/generate/cache.h"
#include "runtime/launch.h"
#include "tests/emulator.h"
#include "tests/unit.h"

extern const char hc_text_flush_h[];
extern const struct emulated_image team_f64, team_f32, thread_f64, thread_f32;
const struct hc_program hc_program_solver_team = {.images = {[HC_DOUBLE] = &team_f64, [HC_SINGLE] = &team_f32}};
const struct hc_program hc_program_solver_thread = {.images = {[HC_DOUBLE] = &thread_f64, [HC_SINGLE] = &thread_f32}};

struct hc_queue {
    struct hc_device device;
    GModule *module; /* of the generated program that was loaded last */
};

/* Follows a generated kernel's text. The test's own symbols are hidden, so the module is handed the two that it needs.
 */
static const char harness[] =
    "void (*emulated_barrier)(void);\n"
    "void hc_barrier(void) { emulated_barrier(); }\n"
    "struct argument { void *const *value; size_t bytes; };\n"
    "void run_generated(const struct argument *a) {\n"
    "    HC_FLUSH_IN_SINGLE;\n"
    "    solve_cells(*(const struct hc_batch *)a[0].value, *a[1].value, *a[2].value,\n"
    "        *a[3].value, *a[4].value, *a[5].value, *a[6].value, *a[7].value, *a[8].value); }\n";

GArray *hc_devices_find(enum hc_worker_kind kind)
{
    const struct hc_device device = {.kind = kind,
                                     .name = "emulation",
                                     .units = 1,
                                     .most_threads = 1024,
                                     .memory_bytes = 1 << 30,
                                     .shared_bytes = 48 << 10};
    return g_array_append_val(g_array_new(FALSE, FALSE, sizeof device), device);
}

struct hc_queue *hc_queue_open(const struct hc_device *device, GError **error G_GNUC_UNUSED)
{
    return g_memdup2(&(struct hc_queue){.device = *device}, sizeof(struct hc_queue));
}

void hc_queue_free(struct hc_queue *queue)
{
    g_clear_pointer(&queue->module, g_module_close);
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

static void *symbol_of(const struct hc_queue *queue, const char *name)
{
    void *symbol = NULL;
    assert_true(g_module_symbol(queue->module, name, &symbol));
    return symbol;
}

bool hc_queue_load(struct hc_queue *queue, const struct hc_program *program, enum hc_precision precision,
                   GError **error)
{
    if (!program->text)
        return program->images[precision] != NULL;
    g_autofree char *source = g_strconcat("#define hc_emulated (*emulated_thread)\n", program->text, hc_text_flush_h,
                                          "struct hc_emulated_thread hc_emulated;\n", harness, NULL);
    /* Unoptimised and not inlined, it compiles in a moment. */
    g_autofree char *flags =
        g_strdup_printf("-Dalways_inline=unused -DHC_EMULATED -DHC_PRECISION=%d", precision == HC_SINGLE ? 32 : 64);
    g_clear_pointer(&queue->module, g_module_close);
    queue->module = hc_cache_compile(source, "run_generated", HC_ISA_SCALAR, flags, error);
    if (queue->module) {
        *(struct hc_emulated_thread **)symbol_of(queue, "emulated_thread") = &hc_emulated;
        *(void (**)(void))symbol_of(queue, "emulated_barrier") = hc_barrier;
    }
    return queue->module != NULL;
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

bool hc_buffer_write(struct hc_queue *queue G_GNUC_UNUSED, void *buffer, const void *from, size_t bytes,
                     GError **error G_GNUC_UNUSED)
{
    memcpy(buffer, from, bytes);
    return true;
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
    if (image)
        emulate_launch((int)launch->groups, launch->threads, launch->shared_bytes, image->run_thread, (void *)launch);
    else
        emulate_launch((int)launch->groups, launch->threads, launch->shared_bytes, symbol_of(queue, "run_generated"),
                       (void *)launch->arguments);
    return true;
}
