/* Kernels in single precision take subnormal operands and results as zeros of the same sign (docs/vector.md). A device
 * is told so by its compiler, and a core by this header. */
#ifndef HETCHEM_VECTOR_FLUSH_H
#define HETCHEM_VECTOR_FLUSH_H

#include <stdbool.h>
#include <stdint.h>

/* Sets the flushing bits of this thread's control register as in `wanted`, and returns what the register held.
 * No load or store moves across it. */
static inline uint64_t hc_swap_flushing(uint64_t wanted)
{
#if defined(__x86_64__)
    const uint32_t bits = 1U << 15 | 1U << 6; /* MXCSR's FTZ and DAZ */
    uint32_t held;
    __asm__ volatile("stmxcsr %0" : "=m"(held) : : "memory");
    const uint32_t changed = (held & ~bits) | ((uint32_t)wanted & bits);
    __asm__ volatile("ldmxcsr %0" : : "m"(changed) : "memory");
    return held;
#elif defined(__aarch64__)
    const uint64_t bits = 1U << 24; /* FPCR's FZ */
    uint64_t held;
    __asm__ volatile("mrs %0, fpcr" : "=r"(held) : : "memory");
    __asm__ volatile("msr fpcr, %0" : : "r"((held & ~bits) | (wanted & bits)) : "memory");
    return held;
#else
    return wanted;
#endif
}

static inline void hc_restore_flushing(const uint64_t *held)
{
    hc_swap_flushing(*held);
}

/* From here to the end of the block, this thread flushes if the condition holds, and otherwise does not. */
#define HC_FLUSH_IF(condition)                                                                                         \
    __attribute__((cleanup(hc_restore_flushing), unused)) const uint64_t callers_flushing =                            \
        hc_swap_flushing((condition) ? UINT64_MAX : 0)

/* The first statement of a kernel's entry point on a core. */
#define HC_FLUSH_IN_SINGLE HC_FLUSH_IF(HC_PRECISION == 32)

#endif
