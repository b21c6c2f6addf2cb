/* Defines the primitive in the precision HC_BITS under the names HC_(...). vector.h includes it once per precision. */

#define HC_REAL HC_(real)
#define HC_VEC HC_(vec)
#define HC_MASK HC_(mask)
#define HC_UINT HC_(uint)
#define HC_UINTS HC_(uints)

#if HC_BITS == 32
typedef float HC_REAL;
typedef uint32_t HC_UINT;
#else
typedef double HC_REAL;
typedef uint64_t HC_UINT;
#endif

#if HC_LANES == 1
#include <hetchem/vector/scalar.h>
#else
#ifdef HC_LANES_AS_STRUCT
typedef hc_lanes<HC_REAL, HC_LANES> HC_VEC;
typedef hc_lanes<HC_UINT, HC_LANES> HC_UINTS;
#else
typedef HC_REAL HC_VEC __attribute__((vector_size(HC_LANES * HC_BITS / 8)));
typedef HC_UINT HC_UINTS __attribute__((vector_size(HC_LANES * HC_BITS / 8)));
#endif
#define HC_LANE(vector, lane) (vector)[lane]
#if defined(__x86_64__) && HC_LANES * HC_PRECISION >= 128 && !defined(HC_GENERIC) && !defined(HC_ON_DEVICE) &&         \
    !defined(HC_LANES_AS_STRUCT)
#include <hetchem/vector/x86.h>
#else
#include <hetchem/vector/generic.h>
#endif
#endif

#include <hetchem/vector/common.h>
#include <hetchem/vector/elementary.h>

#undef HC_REAL
#undef HC_VEC
#undef HC_MASK
#undef HC_UINT
#undef HC_UINTS
#undef HC_BITS
#undef HC_
