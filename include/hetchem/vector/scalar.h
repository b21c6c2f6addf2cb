/* One lane: the reference build on a CPU, and a thread in CUDA and OpenCL. */

typedef HC_REAL HC_VEC;
typedef HC_UINT HC_UINTS;
typedef int HC_MASK; /* 0 or -1, so that ~, & and | work as on wider masks */
#define HC_LANE(vector, lane) (*((void)(lane), &(vector)))

#if HC_BITS == 32 && !defined(__OPENCL_VERSION__)
#define HC_IEEE(function) function##f
#else
#define HC_IEEE(function) function
#endif

HC_INLINE HC_VEC HC_(fma)(HC_VEC a, HC_VEC b, HC_VEC c)
{
    return HC_IEEE(fma)(a, b, c);
}

HC_INLINE HC_VEC HC_(sqrt)(HC_VEC a)
{
    return HC_IEEE(sqrt)(a);
}

HC_INLINE HC_VEC HC_(min)(HC_VEC a, HC_VEC b)
{
    return a < b ? a : b;
}

HC_INLINE HC_VEC HC_(max)(HC_VEC a, HC_VEC b)
{
    return a > b ? a : b;
}

HC_INLINE HC_MASK HC_(less)(HC_VEC a, HC_VEC b)
{
    return -(a < b);
}

HC_INLINE HC_MASK HC_(less_equal)(HC_VEC a, HC_VEC b)
{
    return -(a <= b);
}

HC_INLINE HC_MASK HC_(equal)(HC_VEC a, HC_VEC b)
{
    return -(a == b);
}

HC_INLINE HC_VEC HC_(select)(HC_MASK mask, HC_VEC yes, HC_VEC no)
{
    return mask ? yes : no;
}

HC_INLINE uint64_t HC_(mask_bits)(HC_MASK mask)
{
    return mask & 1;
}

#undef HC_IEEE
