#include "codelets/snapshot.h"

#include <hetchem/vector/variants.h>

#include "codelets/cells.h"

HC_VARIANT_TABLE(struct hc_cell_kernels, hc_cell_kernels);

enum { STATE, COPY };

struct snapshot {
    struct hc_excerpt excerpt;
    enum hc_isa isa;
    enum hc_precision precision;
};

static void copy_on_cpu(void *const buffers[], const void *arguments)
{
    const struct snapshot *snapshot = arguments;
    hc_cell_kernels[snapshot->isa][snapshot->precision]->excerpt(&snapshot->excerpt, buffers[STATE], buffers[COPY]);
}

static bool copy_on_device(struct hc_queue *queue, void *const buffers[], const void *arguments, GError **error)
{
    const struct snapshot *snapshot = arguments;
    const struct hc_launch launch = {
        &hc_program_cells,
        snapshot->precision,
        "hc_copy_excerpt",
        hc_excerpt_groups(snapshot->excerpt),
        HC_TILE_THREADS,
        .arguments = {HC_ARGUMENT(snapshot->excerpt), HC_ARGUMENT(buffers[STATE]), HC_ARGUMENT(buffers[COPY])}};
    return hc_launch(queue, &launch, error);
}

static const struct hc_codelet codelet = {"snapshot", HC_PHASE_OUTPUT, 3e-9, copy_on_cpu, copy_on_device};

void hc_snapshot_submit(struct hc_excerpt excerpt, enum hc_isa isa, enum hc_precision precision,
                        const struct hc_tile *tile, const struct hc_store *copy)
{
    const struct snapshot snapshot = {excerpt, isa, precision};
    hc_task_submit(&(struct hc_task){
        .codelet = &codelet,
        .arguments = &snapshot,
        .argument_bytes = sizeof snapshot,
        .data =
            {[STATE] = {tile->state.handle, STARPU_R}, [COPY] = {copy->handle, excerpt.first ? STARPU_RW : STARPU_W}},
        .work = (double)hc_box_cells(tile->box) * excerpt.count,
        .priority = HC_PRIORITY_SWEEP});
}

static void average_on_cpu(void *const buffers[], const void *arguments)
{
    const struct snapshot *snapshot = arguments;
    hc_cell_kernels[snapshot->isa][snapshot->precision]->average(&snapshot->excerpt, buffers[STATE]);
}

static bool average_on_device(struct hc_queue *queue, void *const buffers[], const void *arguments, GError **error)
{
    const struct snapshot *snapshot = arguments;
    const struct hc_launch launch = {
        &hc_program_cells,    snapshot->precision,
        "hc_average_excerpt", hc_briquette_count(snapshot->excerpt.shape),
        HC_BRIQUETTE,         .arguments = {HC_ARGUMENT(snapshot->excerpt), HC_ARGUMENT(buffers[STATE])}};
    return hc_launch(queue, &launch, error);
}

void hc_average_submit(struct hc_excerpt excerpt, enum hc_isa isa, enum hc_precision precision,
                       const struct hc_tile *tile)
{
    static const struct hc_codelet averaging = {"average", HC_PHASE_OUTPUT, 1e-9, average_on_cpu, average_on_device};
    const struct snapshot snapshot = {excerpt, isa, precision};
    hc_task_submit(&(struct hc_task){.codelet = &averaging,
                                     .arguments = &snapshot,
                                     .argument_bytes = sizeof snapshot,
                                     .data = {[STATE] = {tile->state.handle, STARPU_RW}},
                                     .work = (double)hc_box_cells(tile->box) * excerpt.count,
                                     .priority = HC_PRIORITY_SWEEP});
}

static void probe_on_cpu(void *const buffers[], const void *arguments)
{
    const struct snapshot *snapshot = arguments;
    hc_cell_kernels[snapshot->isa][snapshot->precision]->probe(snapshot->excerpt.count, buffers[STATE], buffers[COPY]);
}

static bool probe_on_device(struct hc_queue *queue, void *const buffers[], const void *arguments, GError **error)
{
    const struct snapshot *snapshot = arguments;
    const struct hc_launch launch = {
        &hc_program_cells,
        snapshot->precision,
        "hc_take_probes",
        (snapshot->excerpt.count + HC_TILE_THREADS - 1) / HC_TILE_THREADS,
        HC_TILE_THREADS,
        .arguments = {HC_ARGUMENT(snapshot->excerpt.count), HC_ARGUMENT(buffers[STATE]), HC_ARGUMENT(buffers[COPY])}};
    return hc_launch(queue, &launch, error);
}

void hc_probes_submit(enum hc_isa isa, enum hc_precision precision, const struct hc_tile *tile,
                      const struct hc_store *probes)
{
    static const struct hc_codelet probing = {"stations", HC_PHASE_OUTPUT, 1e-7, probe_on_cpu, probe_on_device};
    const struct snapshot snapshot = {{.count = (int)(probes->bytes / sizeof(struct hc_probe))}, isa, precision};
    hc_task_submit(
        &(struct hc_task){.codelet = &probing,
                          .arguments = &snapshot,
                          .argument_bytes = sizeof snapshot,
                          .data = {[STATE] = {tile->state.handle, STARPU_R}, [COPY] = {probes->handle, STARPU_RW}},
                          .work = snapshot.excerpt.count,
                          .priority = HC_PRIORITY_SWEEP});
}
