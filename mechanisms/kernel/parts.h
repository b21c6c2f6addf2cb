/* Double precision a register at a time.
 *
 * In a single-precision build an hcd_vec fills two registers, and GCC moves it through the stack. So the loops that
 * matter take it in HC_WIDE_PARTS parts, with hcp_*: the primitive in doubles, for the lanes of one part. */
#ifndef MECHANISMS_KERNEL_PARTS_H
#define MECHANISMS_KERNEL_PARTS_H

#include <hetchem/vector.h>

#if HC_PRECISION == 32 && HC_LANES * 32 == HC_REGISTER_BITS && !defined(HC_ON_DEVICE) && !defined(HC_EMULATED)
#define HC_WIDE_PARTS 2
#pragma push_macro("HC_LANES")
#pragma push_macro("HC_PRECISION")
#undef HC_LANES
#undef HC_PRECISION
#define HC_LANES (HC_REGISTER_BITS / 64)
#define HC_PRECISION 64
#else
#define HC_WIDE_PARTS 1
#endif

#define HC_(name) hcp_##name
#define HC_BITS 64
#include <hetchem/vector/precision.h>

/* One part's lanes in the working precision. */
#if HC_WIDE_PARTS == 2
#pragma pop_macro("HC_LANES")
#pragma pop_macro("HC_PRECISION")
typedef float hc_half __attribute__((vector_size(sizeof(hc_vec) / 2)));
#else
typedef hc_vec hc_half;
#endif

enum { HC_LANES_IN_PART = HC_LANES / HC_WIDE_PARTS };

HC_INLINE hcp_vec hcp_widen(hc_half a)
{
    /* GCC 12 would convert each half of the half by itself. */
#if HC_WIDE_PARTS == 2 && HC_REGISTER_BITS == 512
    return _mm512_cvtps_pd(a);
#elif HC_WIDE_PARTS == 2 && HC_REGISTER_BITS == 256
    return _mm256_cvtps_pd(a);
#else
    return HC_CONVERT(a, hcp_vec);
#endif
}

HC_INLINE hc_half hcp_narrow(hcp_vec a)
{
    return HC_CONVERT(a, hc_half);
}

#endif
