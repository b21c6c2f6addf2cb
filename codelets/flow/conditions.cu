#include <hetchem/vector/device.h>

#include "codelets/flow/conditions.h"

/* A group takes a briquette. */
HC_KERNEL(HC_BRIQUETTE)
hc_gas_conditions(struct hc_conditions conditions, HC_GLOBAL const hc_real *gas, HC_GLOBAL hc_real *species)
{
    hc_find_conditions(conditions, gas, species, hc_group(), hc_thread());
}
