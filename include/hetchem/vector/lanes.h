/* Several lanes in one CUDA thread. CUDA has no vector extensions, so this C++ struct does what they do: operators work
 * lane by lane and take a scalar on either side, a comparison sets all the bits of a lane, and a cast keeps the bits.
 */
#ifndef HETCHEM_VECTOR_LANES_H
#define HETCHEM_VECTOR_LANES_H

#ifdef __CUDACC__
#define HC_MEMBER __host__ __device__ __forceinline__
#else
#define HC_MEMBER inline
#endif

#define HC_LANES_OPERATOR(op)                                                                                          \
    friend HC_MEMBER hc_lanes operator op(hc_lanes a, hc_lanes b)                                                      \
    {                                                                                                                  \
        for (int i = 0; i < N; i++)                                                                                    \
            a[i] = a[i] op b[i];                                                                                       \
        return a;                                                                                                      \
    }                                                                                                                  \
    friend HC_MEMBER hc_lanes operator op(hc_lanes a, T b)                                                             \
    {                                                                                                                  \
        return a op all(b);                                                                                            \
    }                                                                                                                  \
    friend HC_MEMBER hc_lanes operator op(T a, hc_lanes b)                                                             \
    {                                                                                                                  \
        return all(a) op b;                                                                                            \
    }                                                                                                                  \
    template <class Other> HC_MEMBER hc_lanes &operator op##=(Other b)                                                 \
    {                                                                                                                  \
        return *this = *this op b;                                                                                     \
    }

#define HC_LANES_COMPARISON(op)                                                                                        \
    friend HC_MEMBER hc_lanes<bits, N> operator op(hc_lanes a, hc_lanes b)                                             \
    {                                                                                                                  \
        hc_lanes<bits, N> mask;                                                                                        \
        for (int i = 0; i < N; i++)                                                                                    \
            mask[i] = a[i] op b[i] ? ~(bits)0 : 0;                                                                     \
        return mask;                                                                                                   \
    }

/* clang-format off */
extern "C++" {
template <int bytes> struct hc_lane_bits { typedef uint64_t type; };
template <> struct hc_lane_bits<4> { typedef uint32_t type; };

template <class T, int N> struct hc_lanes {
    typedef typename hc_lane_bits<sizeof(T)>::type bits;
    T lane[N];

    HC_MEMBER T &operator[](int i) { return lane[i]; }
    HC_MEMBER T operator[](int i) const { return lane[i]; }

    static HC_MEMBER hc_lanes all(T value)
    {
        hc_lanes result;
        for (int i = 0; i < N; i++)
            result[i] = value;
        return result;
    }

    template <class U> explicit HC_MEMBER operator hc_lanes<U, N>() const
    {
        static_assert(sizeof(U) == sizeof(T), "a cast keeps the bits; hc_widen and hc_narrow convert");
        hc_lanes<U, N> result;
        for (int i = 0; i < N; i++)
            memcpy(&result[i], &lane[i], sizeof(T));
        return result;
    }

    friend HC_MEMBER hc_lanes operator-(hc_lanes a)
    {
        for (int i = 0; i < N; i++)
            a[i] = -a[i];
        return a;
    }

    friend HC_MEMBER hc_lanes operator~(hc_lanes a) { return a ^ ~(T)0; }

    HC_LANES_OPERATOR(+) HC_LANES_OPERATOR(-) HC_LANES_OPERATOR(*) HC_LANES_OPERATOR(/)
    HC_LANES_OPERATOR(&) HC_LANES_OPERATOR(|) HC_LANES_OPERATOR(^) HC_LANES_OPERATOR(<<) HC_LANES_OPERATOR(>>)
    HC_LANES_COMPARISON(<) HC_LANES_COMPARISON(<=) HC_LANES_COMPARISON(==)
};

template <class To, class T, int N> HC_MEMBER To hc_lanes_convert(hc_lanes<T, N> a)
{
    To result;
    for (int i = 0; i < N; i++)
        result[i] = a[i];
    return result;
}
}
/* clang-format on */

#undef HC_LANES_OPERATOR
#undef HC_LANES_COMPARISON
#undef HC_MEMBER

#endif
