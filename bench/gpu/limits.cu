/* Kernels that only a device's arithmetic, or only its memory, holds back. */
#include <hetchem/vector/device.h>

#include "bench/gpu/limits.h"

/* With a factor of 1, chain c counts up from c. */
HC_KERNEL(HC_LIMIT_THREADS) multiply_add(HC_GLOBAL hc_real *sums, int rounds, int factor)
{
    hc_real chains[HC_CHAINS], sum = 0;
    HC_UNROLL
    for (int c = 0; c < HC_CHAINS; c++)
        chains[c] = (hc_real)(c + hc_thread());
    for (int round = 0; round < rounds; round++) {
        HC_UNROLL
        for (int i = 0; i < HC_CHAIN_ROUND * HC_CHAINS; i++)
            chains[i % HC_CHAINS] = hc_fma(chains[i % HC_CHAINS], (hc_real)factor, 1);
    }
    HC_UNROLL
    for (int c = 0; c < HC_CHAINS; c++)
        sum += chains[c];
    sums[hc_group() * HC_LIMIT_THREADS + hc_thread()] = sum;
}

HC_KERNEL(HC_LIMIT_THREADS) triad(HC_GLOBAL hc_real *a, HC_GLOBAL const hc_real *b, HC_GLOBAL const hc_real *c)
{
    const size_t first = (size_t)hc_group() * HC_LIMIT_THREADS * HC_TRIAD_VALUES + hc_thread();
    hc_real values[HC_TRIAD_VALUES];
    HC_UNROLL
    for (int i = 0; i < HC_TRIAD_VALUES; i++)
        values[i] = hc_fma(2, b[first + i * HC_LIMIT_THREADS], c[first + i * HC_LIMIT_THREADS]);
    HC_UNROLL
    for (int i = 0; i < HC_TRIAD_VALUES; i++)
        a[first + i * HC_LIMIT_THREADS] = values[i];
}
