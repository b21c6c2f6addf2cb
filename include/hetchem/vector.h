/* The vector primitive: one kernel source for SIMD registers, plain scalars and GPU threads (docs/vector.md).
 *
 * Define before including, or take the defaults:
 *   HC_PRECISION  32 or 64 (the default): the bits of hc_real.
 *   HC_LANES      the logical length, a power of two up to 64. By default one register, or 1 in a GPU thread.
 *
 * hc_* works in that precision, and hcd_* is the same set in double precision with the same lanes.
 * Compile with -ffp-contract=off (nvcc: --fmad=false), and write inexact literals as HC_R(0.1). */
#ifndef HETCHEM_VECTOR_H
#define HETCHEM_VECTOR_H

#if defined(__OPENCL_VERSION__)
#pragma OPENCL FP_CONTRACT OFF
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define HC_ON_DEVICE 1
#define HC_INLINE static inline
#define HC_GLOBAL __global
#define HC_LOCAL __local
#define HC_CONSTANT __constant
typedef ushort uint16_t;
typedef int int32_t;
typedef uint uint32_t;
typedef long int64_t;
typedef ulong uint64_t;
#else
#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>
#ifdef __CUDACC__
#define HC_ON_DEVICE 1
#define HC_INLINE static __host__ __device__ __forceinline__
#else
#define HC_INLINE static inline __attribute__((always_inline))
#endif
/* OpenCL's address spaces: device memory, a work group's memory, and tables at file scope. */
#define HC_GLOBAL
#define HC_LOCAL
#define HC_CONSTANT const
#endif

#ifndef HC_PRECISION
#define HC_PRECISION 64
#endif

#if defined(__AVX512F__) && defined(__AVX512DQ__) && defined(__AVX512VL__) && defined(__FMA__)
#define HC_REGISTER_BITS 512
#elif defined(__AVX2__) && defined(__FMA__)
#define HC_REGISTER_BITS 256
#else
#define HC_REGISTER_BITS 128
#endif

#ifndef HC_LANES
#if defined(HC_ON_DEVICE) || defined(HC_EMULATED)
#define HC_LANES 1
#else
#define HC_LANES (HC_REGISTER_BITS / HC_PRECISION)
#endif
#endif

#if (HC_PRECISION != 32 && HC_PRECISION != 64) || HC_LANES < 1 || HC_LANES > 64 || (HC_LANES & (HC_LANES - 1))
#error "HC_PRECISION must be 32 or 64, and HC_LANES a power of two from 1 to 64"
#endif

#define HC_R(literal) ((hc_real)(literal))
#define HC_EPSILON HC_R(HC_PRECISION == 32 ? 0x1p-23 : 0x1p-52)
#define HC_EACH_LANE(lane) for (int lane = 0; (lane) < HC_LANES; (lane)++)
#ifdef HC_ON_DEVICE
#define HC_UNROLL _Pragma("unroll")
/* Lanes stay in a thread's registers only if every index is a constant. */
#define HC_EACH_FIRST_LANE(lane, count)                                                                                \
    HC_EACH_LANE (lane)                                                                                                \
        if ((lane) < (count))
#else
#define HC_UNROLL _Pragma("GCC unroll 16")
#define HC_EACH_FIRST_LANE(lane, count) for (int lane = 0; (lane) < (count) && (lane) < HC_LANES; (lane)++)
#endif

/* The initialiser of a vector or an accumulator of zeros. OpenCL takes all of a vector's lanes, or none. */
/* clang-format off */
#if defined(__OPENCL_VERSION__) && HC_LANES > 1
#define HC_ZEROS {}
#else
#define HC_ZEROS {0}
#endif
/* clang-format on */

#if HC_LANES > 1 && (defined(__CUDACC__) || (defined(HC_EMULATED) && defined(__cplusplus)))
#define HC_LANES_AS_STRUCT
#include <hetchem/vector/lanes.h>
#endif

#define HC_(name) hc_##name
#define HC_BITS HC_PRECISION
#include <hetchem/vector/precision.h>

#define HC_(name) hcd_##name
#define HC_BITS 64
#include <hetchem/vector/precision.h>

#if HC_LANES == 1
#define HC_CONVERT(value, type) ((type)(value))
#elif defined(HC_LANES_AS_STRUCT)
#define HC_CONVERT(value, type) hc_lanes_convert<type>(value)
#else
#define HC_CONVERT(value, type) __builtin_convertvector(value, type)
#endif

HC_INLINE hcd_vec hc_widen(hc_vec a)
{
    return HC_CONVERT(a, hcd_vec);
}

HC_INLINE hc_vec hc_narrow(hcd_vec a)
{
    return HC_CONVERT(a, hc_vec);
}

#endif
