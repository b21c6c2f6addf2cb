/* What a generated kernel offers in place of the table executor. Every array is one of vectors. */
#ifndef MECHANISMS_KERNEL_EXECUTOR_H
#define MECHANISMS_KERNEL_EXECUTOR_H

#include <stdint.h>

struct hc_executor_calls {
    const char *key;                                        /* of the plan that it unrolls */
    void (*forcing)(const void *k, const void *y, void *f); /* adds to f */
    /* The same for one part of the lanes, with its sums in double precision. Only single-precision kernels have it. */
    void (*wide_forcing)(const void *k, const void *y, void *p, void *f);
    void (*factor)(const void *k, const void *y, const void *shift, void *products, void *lu);
    void (*solve)(const void *lu, void *x);
    const int32_t *pivots; /* where in lu each species' pivot has its reciprocal */
};

/* The kernels of the built-in mechanisms, for one instruction set and precision. */
struct hc_executor_list {
    int count;
    const struct hc_executor_calls *executors;
};

#endif
