/* Timing, and the limits that results are compared with. */
#include <hetchem/vector/variants.h>
#include <math.h>
#include <time.h>

#include "bench/bench.h"
#include "bench/peak.h"

HC_VARIANT_TABLE(struct hc_limit_kernels, hc_limit_kernels);

/* Each of the triad's arrays, far larger than a core's share of any cache. */
enum { TRIAD_BYTES = 128 << 20 };

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

double hc_bench_time(const struct hc_bench *bench, void (*prepare)(void *), void (*work)(void *), void *data)
{
    const double end = now() + bench->seconds;
    double best = INFINITY;
    for (int run = 0; run < 3 || now() < end; run++) {
        if (prepare)
            prepare(data);
        const double start = now();
        work(data);
        best = fmin(best, now() - start);
    }
    return best;
}

struct limit_run {
    const struct hc_limit_kernels *kernels;
    double flops;
    void *arrays;
};

static void multiply_add(void *data)
{
    struct limit_run *run = data;
    double factor = 0.5;
    run->flops = run->kernels->multiply_add(1000000, &factor);
}

static void triad(void *data)
{
    const struct limit_run *run = data;
    run->kernels->triad(run->arrays, TRIAD_BYTES);
}

/* The processor's peak is that of its widest instructions, whichever build is being timed. */
static const struct hc_limit_kernels *widest(enum hc_precision precision)
{
    enum hc_isa isa = HC_ISA_COUNT - 1;
    while (!hc_isa_available(isa))
        isa--;
    return hc_limit_kernels[isa][precision];
}

double hc_bench_peak(struct hc_bench *bench, enum hc_precision precision)
{
    if (bench->peak_flops[precision] == 0) {
        struct limit_run run = {.kernels = widest(precision)};
        const double seconds = hc_bench_time(bench, NULL, multiply_add, &run);
        bench->peak_flops[precision] = run.flops / seconds;
    }
    return bench->peak_flops[precision];
}

double hc_bench_bandwidth(struct hc_bench *bench)
{
    if (bench->bandwidth == 0) {
        struct limit_run run = {.kernels = widest(HC_DOUBLE), .arrays = g_aligned_alloc(3, TRIAD_BYTES, 64)};
        memset(run.arrays, 0x3f, 3 * (size_t)TRIAD_BYTES);
        bench->bandwidth = 3.0 * TRIAD_BYTES / hc_bench_time(bench, NULL, triad, &run);
        g_aligned_free(run.arrays);
    }
    return bench->bandwidth;
}
