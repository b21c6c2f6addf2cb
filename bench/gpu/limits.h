/* The geometry of the kernels in limits.cu. */
#ifndef BENCH_GPU_LIMITS_H
#define BENCH_GPU_LIMITS_H

/* A thread runs that many chains of multiply-adds, a round of each at a time; or takes that many values of a triad. */
enum { HC_LIMIT_THREADS = 256, HC_CHAINS = 8, HC_CHAIN_ROUND = 32, HC_TRIAD_VALUES = 4 };

#endif
