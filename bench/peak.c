#include "bench/peak.h"

#include <hetchem/vector.h>
#include <hetchem/vector/variants.h>

/* Enough to cover the latency of two FMA units, and few enough for 16 registers. */
enum { CHAINS = 12 };

static double multiply_add(long rounds, double *result)
{
    const hc_vec factor = hc_splat((hc_real)*result), addend = hc_splat(1);
    hc_vec chains[CHAINS];
    HC_UNROLL
    for (int i = 0; i < CHAINS; i++)
        chains[i] = hc_iota() + (hc_real)i;
    for (long round = 0; round < rounds; round++) {
        HC_UNROLL
        for (int i = 0; i < CHAINS; i++)
            chains[i] = hc_fma(chains[i], factor, addend);
    }
    hc_vec sum = hc_splat(0);
    HC_UNROLL
    for (int i = 0; i < CHAINS; i++)
        sum += chains[i];
    HC_EACH_LANE (lane)
        *result += (double)HC_LANE(sum, lane);
    const long flops = rounds * 2 * CHAINS * HC_LANES;
    return (double)flops;
}

static void triad(void *arrays, size_t bytes)
{
    const size_t count = bytes / sizeof(hc_vec);
    hc_vec *a = arrays;
    const hc_vec *b = a + count, *c = b + count;
    for (size_t i = 0; i < count; i++)
        a[i] = hc_fma(hc_splat(3), c[i], b[i]);
}

const struct hc_limit_kernels HC_VARIANT(hc_limit_kernels) = {multiply_add, triad};
