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
/* Pointers from which an instruction reaches its operand with one byte. The asm hides where one came from, so that the
 * compiler keeps it. */
#define KEEP(pointer) __asm__ volatile("" : "+r"(pointer))
#if HC_REGISTER_BITS == 512
#define WINDOW(name, array, middle)                                                                                    \
    __typeof__(&*array) name = array + middle;                                                                         \
    KEEP(name)
#define NEAR(array, middle)
#define MOVE_NEAR(array, middle)
#define AT(in_window, near) in_window
#else
#define WINDOW(name, array, middle) __typeof__(&*array) const name = array + middle
#define NEAR(array, middle) __typeof__(&*array) MOVE_NEAR(array, middle)
#define MOVE_NEAR(array, middle)                                                                                       \
    array##_near = array + middle;                                                                                     \
    KEEP(array##_near)
#define AT(in_window, near) near
#endif
#pragma GCC diagnostic ignored "-Wunused-parameter"
#pragma GCC diagnostic ignored "-Wunused-variable"
