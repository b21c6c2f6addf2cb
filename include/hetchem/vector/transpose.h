/* Shuffles between vectors, from which transpositions of any size are made. */
#ifndef HETCHEM_VECTOR_TRANSPOSE_H
#define HETCHEM_VECTOR_TRANSPOSE_H

#include <hetchem/vector.h>

/* Transposes 2 x 2 blocks of width lanes, a constant power of two: a0 a1 a2 a3 and b0 b1 b2 b3 become a0 b0 a2 b2 and
 * a1 b1 a3 b3. The width is less than HC_LANES. */
HC_INLINE void hc_transpose_pair(hc_vec *a, hc_vec *b, int width)
{
    const hc_vec first = *a, second = *b;
#if HC_LANES > 1 && !defined(__clang__) && !defined(HC_LANES_AS_STRUCT)
    hc_uints even = {0}, odd = {0};
#pragma GCC unroll 64
    HC_EACH_LANE (lane) {
        even[lane] = lane & width ? HC_LANES + lane - width : lane;
        odd[lane] = lane & width ? HC_LANES + lane : lane + width;
    }
    *a = __builtin_shuffle(first, second, even);
    *b = __builtin_shuffle(first, second, odd);
#else
    HC_EACH_LANE (lane) {
        if (lane & width)
            HC_LANE(*a, lane) = HC_LANE(second, lane - width);
        else
            HC_LANE(*b, lane) = HC_LANE(first, lane + width);
    }
#endif
}

#endif
