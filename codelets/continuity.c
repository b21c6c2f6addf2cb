#include "codelets/continuity.h"

#include "ppm/continuity.h"
#include "ppm/transport.h"

enum { STATE, FLUX };

struct closing {
    struct hc_continuity call;
    enum hc_isa isa;
    enum hc_precision precision;
};

static void close_on_cpu(void *const buffers[], const void *arguments)
{
    const struct closing *closing = arguments;
    hc_transport_kernels(closing->isa, closing->precision)
        ->vertical_flux(&closing->call, buffers[STATE], buffers[FLUX]);
}

static bool close_on_device(struct hc_queue *queue, void *const buffers[], const void *arguments, GError **error)
{
    const struct closing *closing = arguments;
    const int columns = closing->call.shape.cells[HC_X] * closing->call.shape.cells[HC_Y];
    const struct hc_launch launch = {
        &hc_program_continuity,
        closing->precision,
        "hc_vertical_flux",
        (columns + HC_CONTINUITY_THREADS - 1) / HC_CONTINUITY_THREADS,
        HC_CONTINUITY_THREADS,
        .arguments = {HC_ARGUMENT(closing->call), HC_ARGUMENT(buffers[STATE]), HC_ARGUMENT(buffers[FLUX])}};
    return hc_launch(queue, &launch, error);
}

void hc_continuity_submit(const struct hc_advector *advector, int index, double seconds)
{
    static const struct hc_codelet codelet = {"continuity", HC_PHASE_WEATHER, 1e-8, close_on_cpu, close_on_device};
    const struct hc_tile *tile = &advector->tiles->own[index];
    const struct closing closing = {
        {seconds, hc_tile_shape(tile, advector->fields), advector->ends[HC_Z][HC_HIGH] == HC_WALL},
        advector->isa,
        advector->precision};
    hc_task_submit(&(struct hc_task){
        .codelet = &codelet,
        .arguments = &closing,
        .argument_bytes = sizeof closing,
        .data = {[STATE] = {tile->state.handle, STARPU_R}, [FLUX] = {advector->flux->each[index].handle, STARPU_RW}},
        .work = (double)hc_box_cells(tile->box),
        .priority = HC_PRIORITY_SWEEP});
}
