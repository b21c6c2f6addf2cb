/* Names for the builds of one kernel source, and the table that picks one at run time.
 *
 *   kernel.c, compiled per build:  const struct kernels HC_VARIANT(kernels) = {...};
 *   its caller:                    HC_VARIANT_TABLE(struct kernels, kernels);
 *                                  kernels[isa][precision]->run(...);
 *
 * Each build defines HC_BUILD_ISA (scalar, generic, sse2, avx2 or avx512) and HC_PRECISION. */
#ifndef HETCHEM_VECTOR_VARIANTS_H
#define HETCHEM_VECTOR_VARIANTS_H

#include <hetchem/isa.h>

#define HC_VARIANT_JOIN(name, isa, bits) name##_##isa##_f##bits
#define HC_VARIANT_OF(name, isa, bits) HC_VARIANT_JOIN(name, isa, bits)
#define HC_VARIANT(name) HC_VARIANT_OF(name, HC_BUILD_ISA, HC_PRECISION)

/* clang-format off */
#define HC_VARIANT_PAIR(name, isa) name##_##isa##_f64, name##_##isa##_f32
#define HC_VARIANT_ROW(name, isa) {[HC_DOUBLE] = &name##_##isa##_f64, [HC_SINGLE] = &name##_##isa##_f32}

#ifdef __x86_64__
#define HC_VARIANT_TABLE(type, name)                                                                                   \
    extern const type HC_VARIANT_PAIR(name, scalar), HC_VARIANT_PAIR(name, sse2), HC_VARIANT_PAIR(name, avx2),         \
        HC_VARIANT_PAIR(name, avx512);                                                                                 \
    static const type *const name[HC_ISA_COUNT][2] = {                                                                 \
        HC_VARIANT_ROW(name, scalar), HC_VARIANT_ROW(name, sse2), HC_VARIANT_ROW(name, avx2),                          \
        HC_VARIANT_ROW(name, avx512)}
#else
#define HC_VARIANT_TABLE(type, name)                                                                                   \
    extern const type HC_VARIANT_PAIR(name, scalar), HC_VARIANT_PAIR(name, generic);                                   \
    static const type *const name[HC_ISA_COUNT][2] = {HC_VARIANT_ROW(name, scalar), HC_VARIANT_ROW(name, generic)}
#endif
/* clang-format on */

#endif
