/* What one launch of the chemistry kernels works on, and its geometry. The host and the device both read this. */
#ifndef CODELETS_SOLVER_BATCH_H
#define CODELETS_SOLVER_BATCH_H

#include "codelets/solver/rounds.h"
#include "mechanisms/kernel/call.h"

/* In a group where each thread has a cell. */
enum { HC_CELL_THREADS = 128 };

/* A generated kernel has at most a warp of cells in a group, and a byte for each to vote with. */
enum { HC_WARP = 32, HC_BALLOT_BYTES = HC_WARP };

/* The cells from first on, as many as the scratch buffers hold. */
struct hc_batch {
    struct hc_tables tables;
    struct hc_team_plan team; /* where a team takes each cell */
    struct hc_call call;
    int64_t first, count;
    /* Per cell: the values in the buffer `reals`, which start with its rate constants, and in `wides`. */
    int64_t real_slots, wide_slots;
};

/* What the buffer `results` holds for each cell of a call. */
struct hc_cell_result {
    int32_t status, steps;
};

#endif
