/* A core's loops over codelets/column/column.h. */
#include <hetchem/vector/variants.h>

#include "codelets/column/column.h"

static void advance(const struct hc_column_step *given, void *state, void *surroundings, const double *forcing,
                    double *accounts)
{
    const struct hc_column_step step = *given;
    for (int first = 0; first < hc_column_count(step.shape); first += HC_PLANE) {
        for (int lane = 0; lane < HC_PLANE; lane++)
            hc_prepare_column(step, state, surroundings, first + lane);
        for (int species = 0; species < step.species; species++)
            hc_advance_column_lanes(step, state, surroundings, forcing, accounts, first, species);
    }
}

const struct hc_column_kernels HC_VARIANT(hc_column_kernels) = {advance};
