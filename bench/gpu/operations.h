/* What the host tells the kernels of operations.cu. */
#ifndef BENCH_GPU_OPERATIONS_H
#define BENCH_GPU_OPERATIONS_H

enum hc_operation_kind { HC_BEGIN, HC_FORCE, HC_FACTOR, HC_SOLVE, HC_ESTIMATE, HC_CONCLUDE };

struct hc_operation {
    int stage;
    int attempt; /* from 1 */
    int sharers; /* neighbouring cells that keep one step size */
};

/* Room for a cell's clock, step size, counts and error between kernels. */
enum { HC_PROGRESS_BYTES = 64 };

#endif
