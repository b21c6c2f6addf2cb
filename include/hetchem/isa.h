/* The builds of the CPU kernels: an instruction set and a precision. */
#ifndef HETCHEM_ISA_H
#define HETCHEM_ISA_H

#include <stdbool.h>

#include <hetchem/status.h>

enum hc_precision { HC_DOUBLE, HC_SINGLE };

/* HC_ISA_BASELINE is SSE2 on x86-64, and the generic vector build elsewhere. */
enum hc_isa { HC_ISA_SCALAR, HC_ISA_BASELINE, HC_ISA_AVX2, HC_ISA_AVX512, HC_ISA_COUNT };

/* How many of enum hc_isa, from the first, this architecture has. */
#ifdef __x86_64__
#define HC_BUILT_ISAS HC_ISA_COUNT
#else
#define HC_BUILT_ISAS HC_ISA_AVX2
#endif

/* "scalar", "sse2" or "generic", "avx2" or "avx512". */
HC_API const char *hc_isa_name(enum hc_isa isa);

HC_API bool hc_isa_available(enum hc_isa isa);

/* The build that the environment variable HETCHEM_ISA names, or else the best that this processor runs. */
HC_API enum hc_status hc_isa_choose(enum hc_isa *isa, struct hc_error *error);

#endif
