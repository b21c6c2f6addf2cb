/* The start of every generated kernel. */
#include "mechanisms/kernel/executor.h"
#include "mechanisms/kernel/parts.h"

/* Steps through one part of each vector of an array. */
typedef hc_half hc_halves[HC_WIDE_PARTS];

/* The generator has already ordered the operations and chosen what stays in registers. FENCE stops the compiler from
 * carrying values from one block to the next, which it could only spill, and no-tree-ter from undoing the order. */
#define FENCE __asm__ volatile("" ::: "memory")
#ifdef __clang__
#define PART static __attribute__((noinline)) void
#else
#define PART static __attribute__((noinline, optimize("no-tree-ter", "fp-contract=off"))) void
#endif
/* AVX-512 reaches 128 elements either side of a pointer with an instruction three bytes shorter, and this code is so
 * long that fetching it sets the pace. The asm hides where the pointer came from, so that the compiler keeps it. */
#define WINDOW(name, array, middle)                                                                                    \
    __typeof__(&*array) name = array + middle;                                                                         \
    __asm__ volatile("" : "+r"(name))
#pragma GCC diagnostic ignored "-Wunused-parameter"
#pragma GCC diagnostic ignored "-Wunused-variable"
