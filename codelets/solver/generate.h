/* Writes the kernel of lanes.h for one plan and method, as text that CUDA and OpenCL both compile. */
#ifndef CODELETS_SOLVER_GENERATE_H
#define CODELETS_SOLVER_GENERATE_H

#include "mechanisms/api/solver.h"
#include "runtime/launch.h"

struct hc_group_shape {
    int cells, threads;
    size_t shared_bytes;
};

/* As many cells as the device's shared memory holds. Refuses a mechanism that is too large. */
bool hc_shape_group(const struct hc_solver_core *core, const struct hc_device *device, struct hc_group_shape *shape,
                    GError **error);

/* To be freed. Only numbers reach it: no name or text from a mechanism does. */
char *hc_generate_group(const struct hc_solver_core *core, struct hc_group_shape shape);

#endif
