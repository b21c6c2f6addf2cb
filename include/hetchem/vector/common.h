/* What every backend shares: memory access, bit patterns and the operations made from them. */

#ifndef HC_IN_PARTS
HC_INLINE HC_VEC HC_(splat)(HC_REAL value)
{
    const HC_VEC zero = HC_ZEROS;
    return value - zero; /* unlike a sum, exact for -0 too */
}
#endif

/* 0, 1, 2 and so on. */
HC_INLINE HC_VEC HC_(iota)(void)
{
    HC_VEC result = HC_ZEROS;
    HC_EACH_LANE (lane)
        HC_LANE(result, lane) = (HC_REAL)lane;
    return result;
}

/* Loads and stores need only the alignment of one value. */
typedef HC_VEC HC_(unaligned) __attribute__((aligned(HC_BITS / 8)));

HC_INLINE HC_VEC HC_(load)(HC_GLOBAL const HC_REAL *from)
{
    return *(HC_GLOBAL const HC_(unaligned) *)from;
}

#ifndef HC_IN_PARTS
HC_INLINE void HC_(store)(HC_GLOBAL HC_REAL *to, HC_VEC a)
{
    *(HC_GLOBAL HC_(unaligned) *)to = a;
}
#endif

/* The first count values, and zeros after them. */
HC_INLINE HC_VEC HC_(load_first)(HC_GLOBAL const HC_REAL *from, int count)
{
    HC_VEC result = HC_ZEROS;
    HC_EACH_FIRST_LANE (lane, count)
        HC_LANE(result, lane) = from[lane];
    return result;
}

HC_INLINE void HC_(store_first)(HC_GLOBAL HC_REAL *to, HC_VEC a, int count)
{
#ifdef HC_IN_PARTS
    HC_REAL values[HC_LANES];
    HC_(store)(values, a);
    for (int lane = 0; lane < count && lane < HC_LANES; lane++)
        to[lane] = values[lane];
#else
    HC_EACH_FIRST_LANE (lane, count)
        to[lane] = HC_LANE(a, lane);
#endif
}

/* base[index] in the lanes of the mask and 0 in the others, whose indexes are not used. */
HC_INLINE HC_VEC HC_(gather)(HC_GLOBAL const HC_REAL *base, HC_UINTS index, HC_MASK mask)
{
    const uint64_t bits = HC_(mask_bits)(mask);
    HC_VEC result = HC_ZEROS;
    HC_EACH_LANE (lane)
        if (bits >> lane & 1)
            HC_LANE(result, lane) = base[HC_LANE(index, lane)];
    return result;
}

/* Where two lanes of the mask have one index, the higher lane's value stays. */
HC_INLINE void HC_(scatter)(HC_GLOBAL HC_REAL *base, HC_UINTS index, HC_MASK mask, HC_VEC a)
{
    const uint64_t bits = HC_(mask_bits)(mask);
    HC_EACH_LANE (lane)
        if (bits >> lane & 1)
            base[HC_LANE(index, lane)] = HC_LANE(a, lane);
}

HC_INLINE HC_MASK HC_(every_lane)(void)
{
    return HC_(less)(HC_(splat)(0), HC_(splat)(1));
}

HC_INLINE bool HC_(any)(HC_MASK mask)
{
    return HC_(mask_bits)(mask) != 0;
}

HC_INLINE bool HC_(all)(HC_MASK mask)
{
    return HC_(mask_bits)(~mask) == 0;
}

HC_INLINE HC_MASK HC_(greater)(HC_VEC a, HC_VEC b)
{
    return HC_(less)(b, a);
}

HC_INLINE HC_MASK HC_(greater_equal)(HC_VEC a, HC_VEC b)
{
    return HC_(less_equal)(b, a);
}

typedef union {
    HC_VEC values;
    HC_UINTS bits;
} HC_(pattern);

HC_INLINE HC_UINTS HC_(to_bits)(HC_VEC a)
{
    HC_(pattern) pattern;
    pattern.values = a;
    return pattern.bits;
}

HC_INLINE HC_VEC HC_(from_bits)(HC_UINTS bits)
{
    HC_(pattern) pattern;
    pattern.bits = bits;
    return pattern.values;
}

HC_INLINE HC_VEC HC_(abs)(HC_VEC a)
{
    return HC_(from_bits)(HC_(to_bits)(a) & (~(HC_UINT)0 >> 1));
}

HC_INLINE HC_VEC HC_(copysign)(HC_VEC magnitude, HC_VEC sign)
{
    const HC_UINT sign_bit = (HC_UINT)1 << (HC_BITS - 1);
    return HC_(from_bits)((HC_(to_bits)(magnitude) & ~sign_bit) | (HC_(to_bits)(sign) & sign_bit));
}

HC_INLINE HC_MASK HC_(finite)(HC_VEC a)
{
    return HC_(less)(HC_(abs)(a), HC_(splat)((HC_REAL)INFINITY));
}

#ifndef HC_HAS_FNMA
/* c - a b, rounded once. */
HC_INLINE HC_VEC HC_(fnma)(HC_VEC a, HC_VEC b, HC_VEC c)
{
    return HC_(fma)(-a, b, c);
}
#endif
#undef HC_HAS_FNMA

#ifndef HC_IN_PARTS
/* A sum of products that a loop builds up, each by one fused multiply-add. It starts as HC_ZEROS. */
typedef struct {
    HC_VEC whole;
} HC_(accumulator);

HC_INLINE void HC_(accumulate)(HC_(accumulator) * sum, HC_VEC a, HC_VEC b)
{
    sum->whole = HC_(fma)(a, b, sum->whole);
}

HC_INLINE HC_VEC HC_(accumulated)(const HC_(accumulator) * sum)
{
    return sum->whole;
}
#endif
#undef HC_IN_PARTS

/* 0 where |a| < tiny. It keeps doubles clear of subnormals, which are slow and which CUDA cannot flush. */
HC_INLINE HC_VEC HC_(zero_below)(HC_VEC a, HC_VEC tiny)
{
    return HC_(select)(HC_(less)(HC_(abs)(a), tiny), HC_(splat)(0), a);
}
