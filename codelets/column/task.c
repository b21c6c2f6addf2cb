#include "codelets/column/task.h"

#include <hetchem/vector/variants.h>

HC_VARIANT_TABLE(struct hc_column_kernels, hc_column_kernels);

enum { STATE, SURROUNDINGS, FORCING, ACCOUNTS };

static void advance_on_cpu(void *const buffers[], const void *arguments)
{
    const struct hc_column_call *call = arguments;
    hc_column_kernels[call->isa][call->precision]->advance(&call->step, buffers[STATE], buffers[SURROUNDINGS],
                                                           buffers[FORCING], buffers[ACCOUNTS]);
}

static bool advance_on_device(struct hc_queue *queue, void *const buffers[], const void *arguments, GError **error)
{
    const struct hc_column_call *call = arguments;
    const size_t columns = hc_column_count(call->step.shape);
    struct hc_launch launch = {
        &hc_program_columns,
        call->precision,
        "hc_prepare_columns",
        (columns + HC_COLUMN_THREADS - 1) / HC_COLUMN_THREADS,
        HC_COLUMN_THREADS,
        .arguments = {HC_ARGUMENT(call->step), HC_ARGUMENT(buffers[STATE]), HC_ARGUMENT(buffers[SURROUNDINGS])}};
    if (!hc_launch(queue, &launch, error))
        return false;
    launch.kernel = "hc_advance_columns";
    launch.groups = (columns * call->step.species + HC_COLUMN_THREADS - 1) / HC_COLUMN_THREADS;
    launch.arguments[1 + FORCING] = (struct hc_argument)HC_ARGUMENT(buffers[FORCING]);
    launch.arguments[1 + ACCOUNTS] = (struct hc_argument)HC_ARGUMENT(buffers[ACCOUNTS]);
    return hc_launch(queue, &launch, error);
}

/* A unit of work is a value of the state. */
static const struct hc_codelet codelet = {"mixing", HC_PHASE_MIXING, 2e-9, advance_on_cpu, advance_on_device};

void hc_columns_submit(struct hc_column_call call, const struct hc_tile *tile, starpu_data_handle_t surroundings,
                       starpu_data_handle_t forcing, const struct hc_store *accounts)
{
    hc_task_submit(&(struct hc_task){.codelet = &codelet,
                                     .arguments = &call,
                                     .argument_bytes = sizeof call,
                                     .data = {[STATE] = {tile->state.handle, STARPU_RW},
                                              [SURROUNDINGS] = {surroundings, STARPU_RW},
                                              [FORCING] = {forcing, STARPU_R},
                                              [ACCOUNTS] = {accounts->handle, STARPU_RW}},
                                     .work = (double)hc_state_size(call.step.shape),
                                     .priority = HC_PRIORITY_SWEEP});
}
