#include "codelets/flow/conditions_task.h"

#include <hetchem/vector/variants.h>

#include "codelets/flow/dynamics.h"

HC_VARIANT_TABLE(struct hc_conditions_kernels, hc_conditions_kernels);
extern const struct hc_program hc_program_conditions;

enum { GAS, SPECIES };

struct call {
    struct hc_conditions conditions;
    size_t briquettes;
    enum hc_isa isa;
    enum hc_precision precision;
};

static void find_on_cpu(void *const buffers[], const void *arguments)
{
    const struct call *call = arguments;
    hc_conditions_kernels[call->isa][call->precision]->find(&call->conditions, buffers[GAS], buffers[SPECIES],
                                                            call->briquettes);
}

static bool find_on_device(struct hc_queue *queue, void *const buffers[], const void *arguments, GError **error)
{
    const struct call *call = arguments;
    const struct hc_launch launch = {
        &hc_program_conditions,
        call->precision,
        "hc_gas_conditions",
        call->briquettes,
        HC_BRIQUETTE,
        .arguments = {HC_ARGUMENT(call->conditions), HC_ARGUMENT(buffers[GAS]), HC_ARGUMENT(buffers[SPECIES])}};
    return hc_launch(queue, &launch, error);
}

static const struct hc_codelet codelet = {"conditions", HC_PHASE_CHEMISTRY, 2e-9, find_on_cpu, find_on_device};

void hc_conditions_submit(const struct hc_dynamics *dynamics, struct hc_conditions conditions)
{
    for (int i = 0; i < dynamics->tiles->count; i++) {
        const struct hc_tile *tile = &dynamics->tiles->own[i];
        const struct call call = {conditions, hc_briquette_count(hc_gas_shape(dynamics, tile)), dynamics->isa,
                                  dynamics->precision};
        hc_task_submit(&(struct hc_task){
            .codelet = &codelet,
            .arguments = &call,
            .argument_bytes = sizeof call,
            .data = {[GAS] = {dynamics->each[i].state.handle, STARPU_R}, [SPECIES] = {tile->state.handle, STARPU_RW}},
            .work = (double)call.briquettes * HC_BRIQUETTE});
    }
}
