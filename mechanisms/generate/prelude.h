/* The start of every generated kernel. */
#include <hetchem/vector.h>

#include "mechanisms/kernel/executor.h"

/* The generator has already ordered the operations and chosen what stays in registers. FENCE stops the compiler from
 * carrying values from one block to the next, which it could only spill, and no-tree-ter from undoing the order. */
#define FENCE __asm__ volatile("" ::: "memory")
#ifdef __clang__
#define PART static __attribute__((noinline)) void
#else
#define PART static __attribute__((noinline, optimize("no-tree-ter", "fp-contract=off"))) void
#endif
#define C(value) hc_splat((hc_real)(value))
#pragma GCC diagnostic ignored "-Wunused-parameter"
#pragma GCC diagnostic ignored "-Wunused-variable"
