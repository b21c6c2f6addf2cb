#include <hetchem/vector/variants.h>

#include "codelets/flow/conditions_task.h"

static void find(const struct hc_conditions *conditions, const void *gas, void *species, size_t briquettes)
{
    for (size_t briquette = 0; briquette < briquettes; briquette++)
        for (int lane = 0; lane < HC_BRIQUETTE; lane += HC_LANES)
            hc_find_conditions(*conditions, gas, species, briquette, lane);
}

const struct hc_conditions_kernels HC_VARIANT(hc_conditions_kernels) = {find};
