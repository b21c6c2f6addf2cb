#include "codelets/advection.h"

#include "ppm/device.h"
#include "ppm/transport.h"
#include "runtime/workers.h"

/* At an open end, the face's place holds the sums of what has crossed. */
enum { STATE = HC_AFTER_FACES, FLUX, INFLOW };

struct sweeping {
    struct hc_sweep sweep;
    enum hc_isa isa;
    enum hc_precision precision;
};

static struct hc_sweep_arrays arrays_of(const struct hc_sweep *sweep, void *const buffers[])
{
    struct hc_sweep_arrays arrays = {.state = buffers[STATE], .flux = buffers[FLUX], .inflow = buffers[INFLOW]};
    for (int side = HC_LOW; side <= HC_HIGH; side++) {
        if (sweep->boundary[side] == HC_NEIGHBOUR)
            arrays.halo[side] = buffers[HC_LOW_FACE + side];
        else
            arrays.crossed[side] = buffers[HC_LOW_FACE + side];
    }
    return arrays;
}

static void sweep_on_cpu(void *const buffers[], const void *arguments)
{
    const struct sweeping *sweeping = arguments;
    const struct hc_sweep_arrays arrays = arrays_of(&sweeping->sweep, buffers);
    hc_transport_kernels(sweeping->isa, sweeping->precision)->sweep(&sweeping->sweep, &arrays);
}

static bool sweep_on_device(struct hc_queue *queue, void *const buffers[], const void *arguments, GError **error)
{
    const struct sweeping *sweeping = arguments;
    const struct hc_sweep_arrays arrays = arrays_of(&sweeping->sweep, buffers);
    const int bits = hc_value_bits(sweeping->precision);
    struct hc_geometry parts[HC_MOST_LAUNCHES];
    const int count = hc_sweep_launches(sweeping->sweep, bits, parts);
    for (const struct hc_geometry *part = parts; part < parts + count; part++) {
        const struct hc_launch launch = {
            &hc_program_transport,
            sweeping->precision,
            hc_transport_kernel_name(part->kernel, bits),
            part->groups,
            part->threads,
            .arguments = {HC_ARGUMENT(sweeping->sweep), HC_ARGUMENT(part->first), HC_ARGUMENT(part->count),
                          HC_ARGUMENT(arrays.state), HC_ARGUMENT(arrays.flux), HC_ARGUMENT(arrays.halo[HC_LOW]),
                          HC_ARGUMENT(arrays.halo[HC_HIGH]), HC_ARGUMENT(arrays.inflow),
                          HC_ARGUMENT(arrays.crossed[HC_LOW]), HC_ARGUMENT(arrays.crossed[HC_HIGH])}};
        if (!hc_launch(queue, &launch, error))
            return false;
    }
    return true;
}

static const struct hc_codelet codelet = {"sweep", HC_PHASE_SWEEPS, 2e-9, sweep_on_cpu, sweep_on_device};

static enum hc_boundary boundary_of(const struct hc_advector *advector, const struct hc_tile *tile, int axis, int side)
{
    return hc_tiling_neighbour(advector->tiles->tiling, tile->number, axis, side) >= 0 ? HC_NEIGHBOUR
                                                                                       : advector->ends[axis][side];
}

bool hc_advector_start(struct hc_advector *advector, const void *inflow, GError **error)
{
    const struct hc_tiles *tiles = advector->tiles;
    const size_t value_bytes = hc_value_bytes(advector->precision);
    advector->each = g_new0(struct hc_advected_tile, tiles->count);
    hc_tiles_attach(tiles, (struct hc_attachment){(void **)&advector->each, sizeof *advector->each, 0,
                                                  sizeof *advector->each / sizeof(struct hc_store)});
    bool made = hc_workers_load(&hc_program_transport, advector->precision, error) &&
                hc_store_create(&advector->inflow, advector->tracers.tracers * value_bytes, inflow, error);
    for (int i = 0; i < tiles->count && made; i++) {
        const struct hc_shape shape = hc_tile_shape(&tiles->own[i], advector->fields);
        made = hc_store_create(&advector->each[i].flux, hc_flux_size(shape) * value_bytes, NULL, error);
        for (int axis = HC_X; axis <= HC_Z; axis++)
            for (int side = HC_LOW; side <= HC_HIGH; side++)
                if (made && boundary_of(advector, &tiles->own[i], axis, side) == HC_OPEN)
                    made = hc_store_create(&advector->each[i].crossed[axis][side],
                                           hc_crossed_size(shape, axis, advector->tracers.tracers) * sizeof(double),
                                           NULL, error);
    }
    return made;
}

void hc_advector_stop(struct hc_advector *advector)
{
    for (int i = 0; advector->each && i < advector->tiles->count; i++) {
        hc_store_destroy(&advector->each[i].flux);
        for (int axis = HC_X; axis <= HC_Z; axis++)
            for (int side = HC_LOW; side <= HC_HIGH; side++)
                hc_store_destroy(&advector->each[i].crossed[axis][side]);
    }
    hc_store_destroy(&advector->inflow);
    g_clear_pointer(&advector->each, g_free);
}

/* One pass over the grid, and the arguments of the task that is being submitted. */
struct pass {
    const struct hc_advector *advector;
    int number;
    double scale;
    struct hc_packing packing;
    struct sweeping sweeping;
};

static struct hc_sweep sweep_of(const struct pass *pass, const struct hc_tile *tile)
{
    const struct hc_advector *advector = pass->advector;
    const int axis = hc_pass_axis(pass->number);
    struct hc_sweep sweep = advector->tracers;
    sweep.scale = pass->scale;
    sweep.shape = hc_tile_shape(tile, advector->fields);
    sweep.pass = pass->number;
    sweep.uneven = sweep.uneven && axis == HC_Z;
    for (int side = HC_LOW; side <= HC_HIGH; side++)
        sweep.boundary[side] = boundary_of(advector, tile, axis, side);
    return sweep;
}

static size_t face_bytes(const struct hc_tile *tile, void *context)
{
    const struct pass *pass = context;
    return hc_halo_size(hc_sweep_halo(sweep_of(pass, tile))) * hc_value_bytes(pass->advector->precision);
}

static void pack_task(const struct hc_tile *tile, struct hc_task *task, void *context)
{
    struct pass *pass = context;
    pass->packing =
        (struct hc_packing){hc_sweep_halo(sweep_of(pass, tile)), pass->advector->isa, pass->advector->precision};
    hc_halo_task(&pass->packing, tile, task);
}

static void sweep_task(const struct hc_tile *tile, struct hc_task *task, void *context)
{
    struct pass *pass = context;
    const struct hc_advector *advector = pass->advector;
    const struct hc_advected_tile *own = &advector->each[tile->index];
    pass->sweeping = (struct sweeping){sweep_of(pass, tile), advector->isa, advector->precision};
    task->codelet = &codelet;
    task->arguments = &pass->sweeping;
    task->argument_bytes = sizeof pass->sweeping;
    task->work = (double)hc_briquette_count(pass->sweeping.sweep.shape) * HC_BRIQUETTE * advector->tracers.tracers;
    task->data[STATE] = (struct hc_access){tile->state.handle, STARPU_RW};
    task->data[FLUX] = (struct hc_access){own->flux.handle, STARPU_R};
    task->data[INFLOW] = (struct hc_access){advector->inflow.handle, STARPU_R};
    for (int side = HC_LOW; side <= HC_HIGH; side++)
        if (pass->sweeping.sweep.boundary[side] == HC_OPEN)
            task->data[HC_LOW_FACE + side] =
                (struct hc_access){own->crossed[hc_pass_axis(pass->number)][side].handle, STARPU_RW};
}

void hc_advector_submit_pass(struct hc_advector *advector, int number, double scale)
{
    struct pass pass = {.advector = advector, .number = number, .scale = scale};
    hc_tiles_sweep(advector->tiles,
                   &(struct hc_exchange){hc_pass_axis(number), face_bytes, pack_task, sweep_task, &pass});
    advector->sweeps++;
}

void hc_advector_submit(struct hc_advector *advector, double seconds, int pairs)
{
    for (int pair = 0; pair < pairs; pair++)
        for (int pass = 0; pass < HC_PASSES; pass++)
            hc_advector_submit_pass(advector, pass, seconds / (2. * pairs));
}
