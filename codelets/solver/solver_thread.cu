/* A thread per cell, with its slots in device memory. It serves mechanisms too large for a group's shared memory. */
#define HC_TEAM 1
#include "codelets/solver/kernels.h"

HC_KERNEL(HC_CELL_THREADS) solve_cells(HC_SOLVER_PARAMETERS)
{
    const int64_t index = thread_index();
    if (index >= batch.count)
        return;
    struct hc_work w = HC_SOLVER_WORK;
    hc_place_wide_slots(&w, wides + slots_of(index, batch.wide_slots));
    hc_place_slots(&w, reals + slots_of(index, batch.real_slots));
    if (HC_GLOBAL_SLOT(w.carried, HC_UNIT) != 0)
        solve_device_cell(&w, batch.first + index, w.k, results);
}
