/* Emission and chemistry in a rank's tiles, as tasks. codelets/ledger.h gives the fields of a cell. */
#ifndef CODELETS_CHEMISTRY_H
#define CODELETS_CHEMISTRY_H

#include <hetchem/solver.h>

#include "codelets/halo.h"
#include "codelets/ledger.h"

struct hc_failed_cell {
    int64_t call;   /* counted from 0 */
    int64_t order;  /* failures of one call sort by this alike under any tiling */
    int at[3];      /* in the grid */
    double *fields; /* as the solver was given them */
};

struct hc_reacting_tile {
    struct hc_chemistry *chemistry;
    const struct hc_tile *tile;
    struct hc_store ledger, outcome;
    int64_t calls;    /* that have ended */
    int64_t steps[2]; /* of the last even call and the last odd one */
};

struct hc_chemistry {
    const struct hc_tiles *tiles;
    enum hc_isa isa;
    enum hc_precision precision;
    struct hc_solver *solver; /* stays the caller's, who may go on using it */
    int species, carried_fields, inputs;
    int other_fields; /* after the inputs, and left alone */
    /* Optional. From any thread, as a tile ends a call: the calls that have ended, as a mean over this rank's tiles. */
    void (*on_progress)(double calls, void *context);
    void *context;

    /* Made by hc_chemistry_start: */
    struct hc_reacting_tile *each; /* by the tile's index */
    struct hc_store rates;
    struct hc_reacting_worker *workers;
    GMutex mutex; /* guards the counts in each, and what follows */
    GCond call_ended;
    int64_t submitted_calls, ended_calls, solved_cells, steps;
    struct hc_failed_cell failure; /* this rank's earliest; its fields are NULL if there is none */
};

static inline int hc_chemistry_fields(const struct hc_chemistry *chemistry)
{
    return chemistry->carried_fields + HC_INPUT_FIELDS + chemistry->inputs + chemistry->other_fields;
}

/* rates has each species' emission from the whole grid, in mol s-1. */
bool hc_chemistry_start(struct hc_chemistry *chemistry, const double *rates, GError **error);
void hc_chemistry_stop(struct hc_chemistry *chemistry);

/* Submits one call for every tile: the emissions of those seconds, then their chemistry, then clipping. */
void hc_chemistry_submit(struct hc_chemistry *chemistry, double start, double seconds);
/* Submits HC_POST_INITIAL or HC_POST_FINAL for every tile. */
void hc_chemistry_submit_weighing(struct hc_chemistry *chemistry, enum hc_posting posting);

/* Waits until this rank's tiles have ended their first so many calls. Returns the earliest failure in those, or NULL.
 */
const struct hc_failed_cell *hc_chemistry_wait(struct hc_chemistry *chemistry, int64_t calls);

/* After the tiles have changed owners. */
void hc_chemistry_follow_tiles(struct hc_chemistry *chemistry);
/* The nominal seconds of a tile's call before the last one submitted, which must have ended. */
double hc_chemistry_cost(const struct hc_chemistry *chemistry, int tile_index);

/* The solver's view of cells whose fields lie item_stride values apart. */
struct hc_cells hc_chemistry_cells(const struct hc_chemistry *chemistry, void *fields, enum hc_precision precision,
                                   size_t count, ptrdiff_t item_stride);

#endif
