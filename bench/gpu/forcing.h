/* What the host tells the kernels of forcing.cu. */
#ifndef BENCH_GPU_FORCING_H
#define BENCH_GPU_FORCING_H

#include "mechanisms/plan/tables.h"

enum { HC_FORCING_THREADS = 128 };

struct hc_forcing {
    int32_t cells, species;
    struct hc_products rates;
    struct hc_sums changes; /* a list for each reaction, whose pairs are a species and a coefficient's place */
};

#endif
