#include "ppm/gas/gas.h"

#include <hetchem/vector/variants.h>

HC_VARIANT_TABLE(struct hc_gas_kernels, hc_gas_dynamics);

const struct hc_gas_kernels *hc_gas_kernels(enum hc_isa isa, enum hc_precision precision)
{
    return hc_gas_dynamics[isa][precision];
}
