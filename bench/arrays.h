/* Arrays in either precision, for the benchmarks of the sweeps. */
#ifndef BENCH_ARRAYS_H
#define BENCH_ARRAYS_H

#include <stdlib.h>
#include <string.h>

#include "ppm/values.h"

/* Zeros, to be freed; or NULL. Count is a multiple of 16. */
static inline void *hc_bench_array(enum hc_precision precision, size_t count)
{
    const size_t bytes = count * hc_value_bytes(precision);
    void *array = aligned_alloc(64, bytes);
    return array ? memset(array, 0, bytes) : NULL;
}

#endif
