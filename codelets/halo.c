#include "codelets/halo.h"

#include "ppm/device.h"
#include "ppm/transport.h"

enum { STATE = HC_AFTER_FACES };

static void pack_on_cpu(void *const buffers[], const void *arguments)
{
    const struct hc_packing *packing = arguments;
    hc_transport_kernels(packing->isa, packing->precision)
        ->pack(&packing->halo, buffers[STATE], buffers[HC_LOW_FACE], buffers[HC_HIGH_FACE]);
}

static bool pack_on_device(struct hc_queue *queue, void *const buffers[], const void *arguments, GError **error)
{
    const struct hc_packing *packing = arguments;
    const struct hc_geometry geometry = hc_pack_launch(packing->halo);
    const struct hc_launch launch = {&hc_program_transport,
                                     packing->precision,
                                     hc_transport_kernel_name(geometry.kernel, hc_value_bits(packing->precision)),
                                     geometry.groups,
                                     geometry.threads,
                                     .arguments = {HC_ARGUMENT(packing->halo), HC_ARGUMENT(buffers[STATE]),
                                                   HC_ARGUMENT(buffers[HC_LOW_FACE]),
                                                   HC_ARGUMENT(buffers[HC_HIGH_FACE])}};
    return hc_launch(queue, &launch, error);
}

static const struct hc_codelet codelet = {"pack", HC_PHASE_HALOS, 1e-9, pack_on_cpu, pack_on_device};

void hc_halo_task(const struct hc_packing *packing, const struct hc_tile *tile, struct hc_task *task)
{
    task->codelet = &codelet;
    task->arguments = packing;
    task->argument_bytes = sizeof *packing;
    task->data[STATE] = (struct hc_access){tile->state.handle, STARPU_R};
    task->work =
        (double)hc_halo_size(packing->halo) * (!!task->data[HC_LOW_FACE].handle + !!task->data[HC_HIGH_FACE].handle);
}
