/* Finds the fastest strategy for a solver on a device, by timing them once and keeping the name of the winner. */
#ifndef CODELETS_SOLVER_CHOICE_H
#define CODELETS_SOLVER_CHOICE_H

#include "codelets/solver/device_solver.h"

/* Takes the strategy that HETCHEM_DEVICE_SOLVER names. Else it times them, unless the device is the host's own cores
 * or no call has enough cells to repay a compile. If the generated kernel should have run and cannot, another does,
 * and *notice, if it is NULL, becomes the reason, to be freed. */
struct hc_device_solver *hc_device_solver_choose(const struct hc_solver *solver, struct hc_queue *queue,
                                                 size_t most_cells, char **notice, GError **error);

#endif
