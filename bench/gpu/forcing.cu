/* The forcing terms alone, reaction by reaction. k, y and f are matrices with a row for each cell. */
#include <hetchem/vector/device.h>

#include "bench/gpu/forcing.h"

#if defined(__CUDACC__)
#define add_atomically atomicAdd
#elif HC_PRECISION == 32
#define compare_and_swap atomic_cmpxchg
#else
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#define compare_and_swap atom_cmpxchg
#endif

#ifdef compare_and_swap
HC_DEVICE_INLINE void add_atomically(HC_GLOBAL hc_real *sum, hc_real term)
{
    hc_uint expected, found = 0;
    do {
        expected = found;
        found =
            compare_and_swap((volatile HC_GLOBAL hc_uint *)sum, expected, hc_to_bits(hc_from_bits(expected) + term));
    } while (found != expected);
}
#endif

#define PARAMETERS                                                                                                     \
    struct hc_forcing plan, HC_GLOBAL const int32_t *words, HC_GLOBAL const hc_real *coefficients,                     \
        HC_GLOBAL const hc_real *k, HC_GLOBAL const hc_real *y, HC_GLOBAL hc_real *f

/* k, y and f point at one cell, whose items lie stride apart. */
HC_DEVICE_INLINE void add_reaction(int reaction, size_t stride, bool contended, PARAMETERS)
{
    HC_GLOBAL const int32_t *factors = words + plan.rates.first + reaction,
                            *changes = words + plan.changes.first + reaction;
    hc_real rate = k[words[factors[0]] * stride];
    for (int32_t word = factors[0] + 1; word < factors[1]; word++)
        rate *= y[words[word] * stride];
    for (int32_t word = changes[0]; word < changes[1]; word += 2) {
        HC_GLOBAL hc_real *sum = f + words[word] * stride;
        if (contended)
            add_atomically(sum, coefficients[words[word + 1]] * rate);
        else
            *sum = hc_fma(coefficients[words[word + 1]], rate, *sum);
    }
}

HC_DEVICE_INLINE void force_cell(size_t stride, PARAMETERS)
{
    for (int i = 0; i < plan.species; i++)
        f[i * stride] = HC_R(-0.0);
    for (int reaction = 0; reaction < plan.rates.count; reaction++)
        add_reaction(reaction, stride, false, plan, words, coefficients, k, y, f);
}

HC_DEVICE_INLINE size_t thread_index(void)
{
    return (size_t)hc_group() * HC_FORCING_THREADS + hc_thread();
}

HC_KERNEL(HC_FORCING_THREADS) row_major(PARAMETERS)
{
    const size_t cell = thread_index(), row = cell * plan.species;
    if (cell < plan.cells)
        force_cell(1, plan, words, coefficients, k + cell * plan.rates.count, y + row, f + row);
}

HC_KERNEL(HC_FORCING_THREADS) column_major(PARAMETERS)
{
    const size_t cell = thread_index();
    if (cell < plan.cells)
        force_cell(plan.cells, plan, words, coefficients, k + cell, y + cell, f + cell);
}

HC_KERNEL(HC_FORCING_THREADS) clear_forcing(PARAMETERS)
{
    if (thread_index() < (size_t)plan.cells * plan.species)
        f[thread_index()] = 0;
}

/* Column-major too. A group takes one reaction in neighbouring cells. */
HC_KERNEL(HC_FORCING_THREADS) cell_and_reaction(PARAMETERS)
{
    const int cell = hc_group() / plan.rates.count * HC_FORCING_THREADS + hc_thread();
    if (cell < plan.cells)
        add_reaction(hc_group() % plan.rates.count, plan.cells, true, plan, words, coefficients, k + cell, y + cell,
                     f + cell);
}
