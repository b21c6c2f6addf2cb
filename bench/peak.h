/* What one core can do at most, measured with the vector primitive. */
#ifndef BENCH_PEAK_H
#define BENCH_PEAK_H

#include <stddef.h>

struct hc_limit_kernels {
    /* Runs independent fused multiply-adds, and returns how many flops they were. */
    double (*multiply_add)(long rounds, double *result);
    /* a = b + s c on three arrays of that many bytes, which lie one after another, aligned to 64 bytes. */
    void (*triad)(void *arrays, size_t bytes);
};

#endif
