/* Any processor or device, through the compiler's vector extensions alone, or their likeness in lanes.h. */

typedef HC_UINTS HC_MASK;

HC_INLINE HC_VEC HC_(fma)(HC_VEC a, HC_VEC b, HC_VEC c)
{
    HC_EACH_LANE (lane)
#if HC_BITS == 32 && !defined(__OPENCL_VERSION__)
        c[lane] = fmaf(a[lane], b[lane], c[lane]);
#else
        c[lane] = fma(a[lane], b[lane], c[lane]);
#endif
    return c;
}

HC_INLINE HC_VEC HC_(sqrt)(HC_VEC a)
{
    /* Rounding a double root to a float gives the correctly rounded float root. */
    HC_EACH_LANE (lane)
        a[lane] = (HC_REAL)sqrt((double)a[lane]);
    return a;
}

HC_INLINE HC_MASK HC_(less)(HC_VEC a, HC_VEC b)
{
    return (HC_MASK)(a < b);
}

HC_INLINE HC_MASK HC_(less_equal)(HC_VEC a, HC_VEC b)
{
    return (HC_MASK)(a <= b);
}

HC_INLINE HC_MASK HC_(equal)(HC_VEC a, HC_VEC b)
{
    return (HC_MASK)(a == b);
}

HC_INLINE HC_VEC HC_(select)(HC_MASK mask, HC_VEC yes, HC_VEC no)
{
    return (HC_VEC)((mask & (HC_MASK)yes) | (~mask & (HC_MASK)no));
}

HC_INLINE HC_VEC HC_(min)(HC_VEC a, HC_VEC b)
{
    return HC_(select)(HC_(less)(a, b), a, b);
}

HC_INLINE HC_VEC HC_(max)(HC_VEC a, HC_VEC b)
{
    return HC_(select)(HC_(less)(b, a), a, b);
}

HC_INLINE uint64_t HC_(mask_bits)(HC_MASK mask)
{
    uint64_t bits = 0;
    HC_EACH_LANE (lane)
        bits |= (uint64_t)(mask[lane] & 1) << lane;
    return bits;
}
