/* Elementary functions made only of IEEE operations, so that every device returns the same bits.
 * docs/vector.md states their error bounds. The polynomials are Taylor series. */

#if HC_BITS == 32
#define HC_BY_PRECISION(single, wide) single
#else
#define HC_BY_PRECISION(single, wide) wide
#endif
#define HC_K(value) HC_(splat)((HC_REAL)(value))
#define HC_FRACTION_BITS HC_BY_PRECISION(23, 52)
#define HC_BIAS HC_BY_PRECISION(127, 1023)
/* From here up every value is a whole number. */
#define HC_WHOLE HC_BY_PRECISION(0x1p23, 0x1p52)
/* Adding this rounds a small value to a whole number, which then stands in the lowest bits. */
#define HC_ROUNDER HC_K(1.5 * HC_WHOLE)
/* ln 2 in two pieces; the first is short enough for its product with any exponent to be exact. */
#define HC_LN2_HIGH HC_K(HC_BY_PRECISION(0x1.62e4p-1, 0x1.62e42feep-1))
#define HC_LN2_LOW HC_K(HC_BY_PRECISION(0x1.7f7d1cp-20, 0x1.a39ef35793c76p-33))

HC_INLINE HC_VEC HC_(floor)(HC_VEC x)
{
    const HC_VEC size = HC_(abs)(x);
    const HC_VEC nearest = HC_(copysign)(size + HC_K(HC_WHOLE) - HC_K(HC_WHOLE), x);
    const HC_VEC below = HC_(select)(HC_(greater)(nearest, x), nearest - 1, nearest);
    return HC_(select)(HC_(less)(size, HC_K(HC_WHOLE)), below, x);
}

/* 2^n for a whole n within the range of normal exponents. */
HC_INLINE HC_VEC HC_(two_to)(HC_VEC n)
{
    return HC_(from_bits)((HC_(to_bits)(n + HC_ROUNDER) + HC_BIAS) << HC_FRACTION_BITS);
}

/* e^(x + tail) = 2^n e^r, where tail is a rounding error's worth of x and |r| <= (ln 2)/2. */
HC_INLINE HC_VEC HC_(exp_of_sum)(HC_VEC x, HC_VEC tail)
{
    const HC_VEC limit = HC_K(HC_BY_PRECISION(110, 750));
    x = HC_(min)(limit, HC_(max)(-limit, x));
    const HC_VEC n = HC_(fma)(x, HC_K(1.4426950408889634), HC_ROUNDER) - HC_ROUNDER;
    const HC_VEC r = HC_(fnma)(n, HC_LN2_HIGH, x) + HC_(fnma)(n, HC_LN2_LOW, tail);
#if HC_BITS == 32
    HC_VEC p = HC_K(1.0 / 5040);
#else
    HC_VEC p = HC_(fma)(HC_K(1.0 / 6227020800), r, HC_K(1.0 / 479001600));
    p = HC_(fma)(p, r, HC_K(1.0 / 39916800));
    p = HC_(fma)(p, r, HC_K(1.0 / 3628800));
    p = HC_(fma)(p, r, HC_K(1.0 / 362880));
    p = HC_(fma)(p, r, HC_K(1.0 / 40320));
    p = HC_(fma)(p, r, HC_K(1.0 / 5040));
#endif
    p = HC_(fma)(p, r, HC_K(1.0 / 720));
    p = HC_(fma)(p, r, HC_K(1.0 / 120));
    p = HC_(fma)(p, r, HC_K(1.0 / 24));
    p = HC_(fma)(p, r, HC_K(1.0 / 6));
    p = HC_(fma)(p, r, HC_K(0.5));
    p = HC_(fma)(p, r * r, r) + 1;
    /* Two factors let the result overflow, or fade through the subnormals, as it should. */
    const HC_VEC n_half = HC_(fma)(n, HC_K(0.5), HC_ROUNDER) - HC_ROUNDER;
    return p * HC_(two_to)(n_half) * HC_(two_to)(n - n_half);
}

HC_INLINE HC_VEC HC_(exp)(HC_VEC x)
{
    return HC_(exp_of_sum)(x, HC_K(0));
}

/* ln x as a rounded value and what rounding left over. With x = 2^n (1 + f) and s = f/(2 + f),
 * ln(1 + f) = 2 artanh s = f - f^2/2 + s (f^2/2 + 2 s^2/3 + 2 s^4/5 + ...). */
HC_INLINE HC_VEC HC_(log_with_tail)(HC_VEC x, HC_VEC *tail)
{
    const HC_MASK subnormal = HC_(less)(x, HC_K(HC_BY_PRECISION(0x1p-126, 0x1p-1022)));
    const HC_UINTS root_half = HC_(to_bits)(HC_K(0.7071067811865476));
    const HC_UINTS bits =
        HC_(to_bits)(HC_(select)(subnormal, x * HC_K(HC_WHOLE), x)) + (HC_(to_bits)(HC_K(1)) - root_half);
    const HC_VEC n = HC_(from_bits)(bits >> HC_FRACTION_BITS | HC_(to_bits)(HC_K(HC_WHOLE))) -
                     HC_(select)(subnormal, HC_K(HC_WHOLE + HC_BIAS + HC_FRACTION_BITS), HC_K(HC_WHOLE + HC_BIAS));
    const HC_VEC f = HC_(from_bits)((bits & (((HC_UINT)1 << HC_FRACTION_BITS) - 1)) + root_half) - 1;
    const HC_VEC s = f / (f + 2), z = s * s, half_square = f * f / 2;
#if HC_BITS == 32
    HC_VEC p = HC_K(2.0 / 9);
#else
    HC_VEC p = HC_(fma)(HC_K(2.0 / 21), z, HC_K(2.0 / 19));
    p = HC_(fma)(p, z, HC_K(2.0 / 17));
    p = HC_(fma)(p, z, HC_K(2.0 / 15));
    p = HC_(fma)(p, z, HC_K(2.0 / 13));
    p = HC_(fma)(p, z, HC_K(2.0 / 11));
    p = HC_(fma)(p, z, HC_K(2.0 / 9));
#endif
    p = HC_(fma)(p, z, HC_K(2.0 / 7));
    p = HC_(fma)(p, z, HC_K(2.0 / 5));
    p = HC_(fma)(p, z, HC_K(2.0 / 3));
    const HC_VEC whole = n * HC_LN2_HIGH, high = whole + f;
    const HC_VEC low =
        HC_(fma)(s, HC_(fma)(p, z, half_square), HC_(fma)(n, HC_LN2_LOW, whole - high + f)) - half_square;
    const HC_VEC sum = high + low;
    *tail = high - sum + low;

    const HC_VEC not_positive = HC_(select)(HC_(equal)(x, HC_K(0)), HC_K(-INFINITY), HC_K(NAN));
    return HC_(select)(HC_(greater)(x, HC_K(0)), HC_(select)(HC_(finite)(x), sum, x), not_positive);
}

HC_INLINE HC_VEC HC_(log)(HC_VEC x)
{
    HC_VEC tail;
    return HC_(log_with_tail)(x, &tail);
}

HC_INLINE HC_VEC HC_(log10)(HC_VEC x)
{
    const HC_VEC scale = HC_K(0.4342944819032518);
    const HC_VEC scale_tail = HC_K(HC_BY_PRECISION(-1.010305e-8, 1.098319650216765e-17));
    HC_VEC tail;
    const HC_VEC ln = HC_(log_with_tail)(x, &tail);
    return HC_(select)(HC_(finite)(ln), HC_(fma)(ln, scale, HC_(fma)(ln, scale_tail, tail * scale)), ln);
}

/* As C's pow: a negative base needs a whole exponent, and x^0 = 1^y = 1. */
HC_INLINE HC_VEC HC_(pow)(HC_VEC x, HC_VEC y)
{
    HC_VEC tail;
    const HC_VEC ln = HC_(log_with_tail)(HC_(abs)(x), &tail);
    const HC_VEC power = HC_(select)(HC_(equal)(ln, HC_K(0)) & HC_(equal)(y, y), ln, y * ln);
    tail = HC_(fma)(y, tail, HC_(fma)(y, ln, -power));
    HC_VEC result = HC_(exp_of_sum)(power, HC_(select)(HC_(less)(HC_(abs)(tail), HC_K(0x1p-10)), tail, HC_K(0)));

    const HC_MASK whole = HC_(equal)(HC_(floor)(y), y);
    const HC_MASK odd = whole & ~HC_(equal)(HC_(floor)(y / 2), y / 2);
    result = HC_(select)(odd, HC_(copysign)(result, x), result);
    result = HC_(select)(HC_(less)(x, HC_K(0)) & HC_(finite)(x) & ~whole, HC_K(NAN), result);
    return HC_(select)(HC_(equal)(y, HC_K(0)) | HC_(equal)(x, HC_K(1)), HC_K(1), result);
}

/* sin(x + quarter_turns pi/2), from x = n pi/2 + r. pi/2 is in three pieces whose first two multiply n exactly;
 * past the range where that holds, the result is NaN rather than inaccurate. */
HC_INLINE HC_VEC HC_(shifted_sin)(HC_VEC x, HC_UINT quarter_turns)
{
    const HC_VEC rounded = HC_(fma)(x, HC_K(0.6366197723675814), HC_ROUNDER), n = rounded - HC_ROUNDER;
    HC_VEC r = HC_(fnma)(n, HC_K(HC_BY_PRECISION(0x1.92p0, 0x1.921fb544p0)), x);
    r = HC_(fnma)(n, HC_K(HC_BY_PRECISION(0x1.fb4p-12, 0x1.0b4611a6p-34)), r);
    r = HC_(fnma)(n, HC_K(HC_BY_PRECISION(0x1.4442d2p-24, 0x1.3198a2e037073p-69)), r);
    const HC_VEC z = -(r * r);
#if HC_BITS == 32
    HC_VEC odd = HC_K(1.0 / 362880), even = HC_K(1.0 / 3628800);
#else
    HC_VEC odd = HC_(fma)(HC_K(1.0 / 355687428096000), z, HC_K(1.0 / 1307674368000));
    odd = HC_(fma)(odd, z, HC_K(1.0 / 6227020800));
    odd = HC_(fma)(odd, z, HC_K(1.0 / 39916800));
    odd = HC_(fma)(odd, z, HC_K(1.0 / 362880));
    HC_VEC even = HC_(fma)(HC_K(1.0 / 20922789888000), z, HC_K(1.0 / 87178291200));
    even = HC_(fma)(even, z, HC_K(1.0 / 479001600));
    even = HC_(fma)(even, z, HC_K(1.0 / 3628800));
#endif
    odd = HC_(fma)(HC_(fma)(HC_(fma)(odd, z, HC_K(1.0 / 5040)), z, HC_K(1.0 / 120)), z, HC_K(1.0 / 6));
    even = HC_(fma)(HC_(fma)(HC_(fma)(even, z, HC_K(1.0 / 40320)), z, HC_K(1.0 / 720)), z, HC_K(1.0 / 24));
    const HC_UINTS sine = HC_(to_bits)(HC_(fma)(odd * z, r, r));
    const HC_UINTS cosine = HC_(to_bits)(HC_(fma)(HC_(fma)(even, z, HC_K(0.5)), z, HC_K(1)));

    const HC_UINTS quadrant = HC_(to_bits)(rounded) + quarter_turns, use_cosine = 0 - (quadrant & 1);
    const HC_UINTS result = ((cosine & use_cosine) | (sine & ~use_cosine)) ^ (quadrant & 2) << (HC_BITS - 2);
    return HC_(select)(HC_(less_equal)(HC_(abs)(x), HC_K(HC_BY_PRECISION(4096, 1e6))), HC_(from_bits)(result),
                       HC_K(NAN));
}

HC_INLINE HC_VEC HC_(sin)(HC_VEC x)
{
    return HC_(shifted_sin)(x, 0);
}

HC_INLINE HC_VEC HC_(cos)(HC_VEC x)
{
    return HC_(shifted_sin)(x, 1);
}

/* atan t for t from 0 to 1, as atan c + atan r, where c is the nearest of 0, 1/2 and 1, and r = (t - c)/(1 + t c). */
HC_INLINE HC_VEC HC_(atan_to_one)(HC_VEC t)
{
    const HC_MASK low = HC_(less)(t, HC_K(0.25)), high = HC_(greater)(t, HC_K(0.75));
    const HC_VEC c = HC_(select)(low, HC_K(0), HC_(select)(high, HC_K(1), HC_K(0.5)));
    const HC_VEC atan_c =
        HC_(select)(low, HC_K(0), HC_(select)(high, HC_K(0.7853981633974483), HC_K(0.4636476090008061)));
    const HC_VEC r = (t - c) / HC_(fma)(t, c, HC_K(1)), z = -(r * r);
#if HC_BITS == 32
    HC_VEC p = HC_K(1.0 / 11);
#else
    HC_VEC p = HC_(fma)(HC_K(1.0 / 25), z, HC_K(1.0 / 23));
    p = HC_(fma)(p, z, HC_K(1.0 / 21));
    p = HC_(fma)(p, z, HC_K(1.0 / 19));
    p = HC_(fma)(p, z, HC_K(1.0 / 17));
    p = HC_(fma)(p, z, HC_K(1.0 / 15));
    p = HC_(fma)(p, z, HC_K(1.0 / 13));
    p = HC_(fma)(p, z, HC_K(1.0 / 11));
#endif
    p = HC_(fma)(p, z, HC_K(1.0 / 9));
    p = HC_(fma)(p, z, HC_K(1.0 / 7));
    p = HC_(fma)(p, z, HC_K(1.0 / 5));
    p = HC_(fma)(p, z, HC_K(1.0 / 3));
    return atan_c + HC_(fma)(p * z, r, r);
}

/* As C's atan2: the angle of the point (x, y), from -pi to pi. */
HC_INLINE HC_VEC HC_(atan2)(HC_VEC y, HC_VEC x)
{
    const HC_VEC across = HC_(abs)(x), up = HC_(abs)(y);
    const HC_MASK steep = HC_(greater)(up, across);
    /* Two zeros, or two infinities, have no quotient. */
    const HC_VEC tie = HC_(select)(HC_(equal)(up, HC_K(0)), HC_K(0), HC_K(1));
    const HC_VEC quotient = HC_(select)(steep, across, up) / HC_(select)(steep, up, across);
    HC_VEC angle = HC_(atan_to_one)(HC_(select)(HC_(equal)(up, across), tie, quotient));
    angle = HC_(select)(steep, HC_K(1.5707963267948966) - angle, angle);
    angle = HC_(select)(HC_(less)(HC_(copysign)(HC_K(1), x), HC_K(0)), HC_K(3.141592653589793) - angle, angle);
    return HC_(copysign)(angle, y);
}

HC_INLINE HC_VEC HC_(acos)(HC_VEC x)
{
    return HC_(atan2)(HC_(sqrt)((HC_K(1) - x) * (HC_K(1) + x)), x);
}

#undef HC_BY_PRECISION
#undef HC_K
#undef HC_FRACTION_BITS
#undef HC_BIAS
#undef HC_WHOLE
#undef HC_ROUNDER
#undef HC_LN2_HIGH
#undef HC_LN2_LOW
