/* SSE2, AVX2 and AVX-512. A vector longer than a register is handled part by part. */
#if HC_REGISTER_BITS == 128 && !defined(__FMA__)
#include <emmintrin.h>
#else
#include <immintrin.h>
#endif

#if HC_LANES * HC_BITS >= 512 && HC_REGISTER_BITS == 512
#define HC_PART_BITS 512
#define HC_X86_WIDTH(name) _mm512_##name
#elif HC_LANES * HC_BITS >= 256 && HC_REGISTER_BITS >= 256
#define HC_PART_BITS 256
#define HC_X86_WIDTH(name) _mm256_##name
#else
#define HC_PART_BITS 128
#define HC_X86_WIDTH(name) _mm_##name
#endif

#if HC_BITS == 32
#define HC_X86(name) HC_X86_WIDTH(name##_ps)
#define HC_X86_COMPARE HC_X86_WIDTH(cmp_ps_mask)
#else
#define HC_X86(name) HC_X86_WIDTH(name##_pd)
#define HC_X86_COMPARE HC_X86_WIDTH(cmp_pd_mask)
#endif

#define HC_PARTS (HC_LANES * HC_BITS / HC_PART_BITS)
#define HC_PART_LANES (HC_PART_BITS / HC_BITS)
#define HC_EACH_PART(i) _Pragma("GCC unroll 32") for (int i = 0; (i) < HC_PARTS; (i)++)
#define HC_SPLIT HC_(split)

typedef HC_REAL HC_(part) __attribute__((vector_size(HC_PART_BITS / 8)));
typedef union {
    HC_VEC whole;
    HC_(part) part[HC_PARTS];
} HC_SPLIT;

HC_INLINE HC_VEC HC_(fma)(HC_VEC a, HC_VEC b, HC_VEC c)
{
#ifndef __FMA__
    return a * b + c; /* rounds twice: the one build whose bits differ */
#elif HC_PARTS == 1
    return HC_X86(fmadd)(a, b, c);
#else
    HC_SPLIT x = {a}, y = {b}, z = {c};
    HC_EACH_PART (i)
        z.part[i] = HC_X86(fmadd)(x.part[i], y.part[i], z.part[i]);
    return z.whole;
#endif
}

#if defined(__FMA__) && HC_PARTS == 1
/* Given -a, GCC spends an instruction on it wherever a is used twice. */
#define HC_HAS_FNMA
HC_INLINE HC_VEC HC_(fnma)(HC_VEC a, HC_VEC b, HC_VEC c)
{
    return HC_X86(fnmadd)(a, b, c);
}
#endif

#if HC_PARTS > 1
/* GCC keeps a vector of several registers in memory from one turn of a loop to the next, but not these parts. */
#define HC_IN_PARTS
typedef struct {
    HC_(part) part[HC_PARTS];
} HC_(accumulator);

HC_INLINE void HC_(accumulate)(HC_(accumulator) * sum, HC_VEC a, HC_VEC b)
{
    const HC_SPLIT x = {a}, y = {b};
    HC_EACH_PART (i)
#ifdef __FMA__
        sum->part[i] = HC_X86(fmadd)(x.part[i], y.part[i], sum->part[i]);
#else
        sum->part[i] += x.part[i] * y.part[i];
#endif
}

HC_INLINE HC_VEC HC_(accumulated)(const HC_(accumulator) * sum)
{
    HC_SPLIT x;
    HC_EACH_PART (i)
        x.part[i] = sum->part[i];
    return x.whole;
}

/* GCC would fill the whole vector lane by lane, on the stack. */
HC_INLINE HC_VEC HC_(splat)(HC_REAL value)
{
    HC_SPLIT x;
    HC_EACH_PART (i)
        x.part[i] = HC_X86(set1)(value);
    return x.whole;
}

/* Stored whole, it would first be put together on the stack. */
HC_INLINE void HC_(store)(HC_REAL *to, HC_VEC a)
{
    typedef HC_(part) unaligned_part __attribute__((aligned(HC_BITS / 8)));
    const HC_SPLIT x = {a};
    HC_EACH_PART (i)
        ((unaligned_part *)to)[i] = x.part[i];
}
#endif

HC_INLINE HC_VEC HC_(sqrt)(HC_VEC a)
{
    HC_SPLIT x = {a};
    HC_EACH_PART (i)
        x.part[i] = HC_X86(sqrt)(x.part[i]);
    return x.whole;
}

/* The instructions are exactly a < b ? a : b and a > b ? a : b, for NaN and signed zeros too. */
HC_INLINE HC_VEC HC_(min)(HC_VEC a, HC_VEC b)
{
    HC_SPLIT x = {a}, y = {b};
    HC_EACH_PART (i)
        x.part[i] = HC_X86(min)(x.part[i], y.part[i]);
    return x.whole;
}

HC_INLINE HC_VEC HC_(max)(HC_VEC a, HC_VEC b)
{
    HC_SPLIT x = {a}, y = {b};
    HC_EACH_PART (i)
        x.part[i] = HC_X86(max)(x.part[i], y.part[i]);
    return x.whole;
}

#if HC_REGISTER_BITS == 512

/* A bit per lane. */
#if HC_LANES <= 8
typedef uint8_t HC_MASK;
#elif HC_LANES == 16
typedef uint16_t HC_MASK;
#else
typedef uint64_t HC_MASK;
#endif

HC_INLINE HC_MASK HC_(less)(HC_VEC a, HC_VEC b)
{
    HC_SPLIT x = {a}, y = {b};
    HC_MASK mask = 0;
    HC_EACH_PART (i)
        mask |= (HC_MASK)HC_X86_COMPARE(x.part[i], y.part[i], _CMP_LT_OQ) << i * HC_PART_LANES;
    return mask;
}

HC_INLINE HC_MASK HC_(less_equal)(HC_VEC a, HC_VEC b)
{
    HC_SPLIT x = {a}, y = {b};
    HC_MASK mask = 0;
    HC_EACH_PART (i)
        mask |= (HC_MASK)HC_X86_COMPARE(x.part[i], y.part[i], _CMP_LE_OQ) << i * HC_PART_LANES;
    return mask;
}

HC_INLINE HC_VEC HC_(select)(HC_MASK mask, HC_VEC yes, HC_VEC no)
{
    HC_SPLIT x = {yes}, y = {no};
    HC_EACH_PART (i)
        x.part[i] = HC_X86(mask_blend)(mask >> i * HC_PART_LANES, y.part[i], x.part[i]);
    return x.whole;
}

HC_INLINE uint64_t HC_(mask_bits)(HC_MASK mask)
{
    return mask & (~(uint64_t)0 >> (64 - HC_LANES));
}

#else

/* All bits of a lane set, or none. */
typedef HC_UINTS HC_MASK;

HC_INLINE HC_MASK HC_(less)(HC_VEC a, HC_VEC b)
{
    HC_SPLIT x = {a}, y = {b};
    HC_EACH_PART (i)
        x.part[i] = (HC_(part))(x.part[i] < y.part[i]);
    return (HC_MASK)x.whole;
}

HC_INLINE HC_MASK HC_(less_equal)(HC_VEC a, HC_VEC b)
{
    HC_SPLIT x = {a}, y = {b};
    HC_EACH_PART (i)
        x.part[i] = (HC_(part))(x.part[i] <= y.part[i]);
    return (HC_MASK)x.whole;
}

HC_INLINE HC_VEC HC_(select)(HC_MASK mask, HC_VEC yes, HC_VEC no)
{
#if HC_REGISTER_BITS == 128
    return (HC_VEC)((mask & (HC_MASK)yes) | (~mask & (HC_MASK)no));
#else
    HC_SPLIT m = {(HC_VEC)mask}, x = {yes}, y = {no};
    HC_EACH_PART (i)
        x.part[i] = HC_X86(blendv)(y.part[i], x.part[i], m.part[i]);
    return x.whole;
#endif
}

HC_INLINE uint64_t HC_(mask_bits)(HC_MASK mask)
{
    HC_SPLIT m = {(HC_VEC)mask};
    uint64_t bits = 0;
    HC_EACH_PART (i)
        bits |= (uint64_t)HC_X86(movemask)(m.part[i]) << i * HC_PART_LANES;
    return bits;
}

#endif

HC_INLINE HC_MASK HC_(equal)(HC_VEC a, HC_VEC b)
{
    return HC_(less_equal)(a, b) & HC_(less_equal)(b, a);
}

#undef HC_PART_BITS
#undef HC_X86_WIDTH
#undef HC_X86
#undef HC_X86_COMPARE
#undef HC_PARTS
#undef HC_PART_LANES
#undef HC_EACH_PART
#undef HC_SPLIT
