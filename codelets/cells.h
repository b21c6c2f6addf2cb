/* The loops over codelets/ledger.h and codelets/excerpt.h: for a CPU in cells.c, and for a device in cells.cu. */
#ifndef CODELETS_CELLS_H
#define CODELETS_CELLS_H

#include "codelets/excerpt.h"
#include "codelets/ledger.h"

enum { HC_TILE_THREADS = 128 };
enum { HC_RESULT_SOLVED, HC_RESULT_EMPTY }; /* as in enum hc_cell_status, which a device cannot include */

HC_INLINE size_t hc_post_groups(struct hc_post post)
{
    return ((size_t)hc_pencil_count(post.shape, HC_Z) * post.species + HC_TILE_THREADS - 1) / HC_TILE_THREADS;
}

HC_INLINE size_t hc_excerpt_groups(struct hc_excerpt excerpt)
{
    return (hc_excerpt_cells(excerpt) + HC_TILE_THREADS - 1) / HC_TILE_THREADS;
}

#ifndef HC_ON_DEVICE
struct hc_cell_kernels {
    void (*post)(const struct hc_post *post, void *state, const double *rates, double *ledger);
    void (*excerpt)(const struct hc_excerpt *excerpt, const void *state, void *copy);
    void (*average)(const struct hc_excerpt *excerpt, void *state);
    void (*probe)(int count, const void *state, struct hc_probe *probes);
    void (*put_outcome)(struct hc_shape shape, const void *state, struct hc_tile_outcome value,
                        struct hc_tile_outcome *outcome);
};

extern const struct hc_program hc_program_cells;
#endif

#endif
