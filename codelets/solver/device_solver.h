/* Runs a solver's plan on a CUDA or OpenCL device, with the bits that it gives on a CPU. */
#ifndef CODELETS_SOLVER_DEVICE_SOLVER_H
#define CODELETS_SOLVER_DEVICE_SOLVER_H

#include <hetchem/solver.h>

#include "codelets/solver/batch.h"
#include "codelets/solver/generate.h"
#include "runtime/launch.h"

/* A thread for each cell; a warp for each; or a kernel generated for the mechanism, with cells as lanes. */
enum hc_device_strategy { HC_STRATEGY_THREAD, HC_STRATEGY_TEAM, HC_STRATEGY_GENERATED, HC_STRATEGIES };
extern const char *const hc_strategy_names[HC_STRATEGIES];

struct hc_device_solver {
    struct hc_queue *queue;
    enum hc_precision precision;
    enum hc_device_strategy strategy;
    const struct hc_program *program;
    struct hc_group_shape group;
    int64_t most_groups;
    int64_t capacity; /* cells in a batch */
    struct hc_batch batch;
    void *method, *words, *numbers, *coefficients, *reals, *wides; /* device buffers */
};

/* most_cells sizes the scratch buffers, up to an eighth of the device's memory; a call may still have more. A
 * strategy that does not suit the solver is refused with HC_BAD_INPUT. */
struct hc_device_solver *hc_device_solver_new(const struct hc_solver *solver, struct hc_queue *queue, size_t most_cells,
                                              enum hc_device_strategy strategy, GError **error);
void hc_device_solver_free(struct hc_device_solver *solver);

/* The call for arrays that all lie in one device buffer. Their data pointers are read only as offsets from base, which
 * may be the host's copy of that buffer. */
struct hc_call hc_device_call(const struct hc_solver *solver, const struct hc_cells *cells, const void *base,
                              double start, double duration);

/* Queues the solve, and returns at once. results takes a struct hc_cell_result per cell, whose status is an
 * hc_cell_status. A cell that fails keeps its values. */
bool hc_device_solve(struct hc_device_solver *solver, const struct hc_call *call, void *cells, void *results,
                     GError **error);

/* The launch of a kernel that takes HC_SOLVER_PARAMETERS, with a thread for each cell of solver->batch. It points at
 * *cells and *results. */
struct hc_launch hc_device_solver_launch(struct hc_device_solver *solver, const struct hc_program *program,
                                         const char *kernel, void *const *cells, void *const *results);

#endif
