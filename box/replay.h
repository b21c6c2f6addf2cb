/* A shell script with the `hetchem box` command that repeats one cell's solve, bit for bit. */
#ifndef BOX_REPLAY_H
#define BOX_REPLAY_H

#include <hetchem/solver.h>

#include "box/mechanism_spec.h"

/* The call to repeat: how its mechanism and solver were made, and the arguments of hc_solver_solve. A cell that
 * failed still holds the values that it started with. */
struct hc_replay {
    const struct hc_mechanism_spec *spec;
    const struct hc_mechanism *mechanism;
    const struct hc_solver_options *options;
    const struct hc_cells *cells;
    size_t cell;
    double start, duration;
};

/* Writes to path or, if that is NULL, to the first of failed-cell.sh, failed-cell-2.sh... that is free in the working
 * folder. Returns the file's name, to be freed, or NULL on an error. */
char *hc_replay_write(const struct hc_replay *replay, const char *path, GError **error);

#endif
