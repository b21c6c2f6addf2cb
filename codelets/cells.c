#include "codelets/cells.h"

#include <hetchem/vector/variants.h>

static void post_tile(const struct hc_post *post, void *state, const double *rates, double *ledger)
{
    const struct hc_post constant = *post;
    for (size_t briquette = 0; briquette < hc_briquette_count(constant.shape); briquette++)
        for (int species = 0; species < constant.species; species++)
            hc_post_briquette(constant, state, rates, ledger, briquette, species);
}

static void excerpt_tile(const struct hc_excerpt *excerpt, const void *state, void *copy)
{
    const struct hc_excerpt constant = *excerpt;
    for (int z = 0; z < constant.shape.cells[HC_Z]; z++)
        for (int y = 0; y < constant.shape.cells[HC_Y]; y++)
            for (int x = 0; x < constant.shape.cells[HC_X]; x++)
                hc_excerpt_cell(constant, state, copy, x, y, z);
}

static void average_tile(const struct hc_excerpt *excerpt, void *state)
{
    const struct hc_excerpt constant = *excerpt;
    for (size_t briquette = 0; briquette < hc_briquette_count(constant.shape); briquette++)
        for (int lane = 0; lane < HC_BRIQUETTE; lane++)
            hc_average_cell(constant, state, briquette, lane);
}

static void probe_tile(int count, const void *state, struct hc_probe *probes)
{
    for (int i = 0; i < count; i++)
        hc_take_probe(state, &probes[i]);
}

static void put_outcome(struct hc_shape shape, const void *state, struct hc_tile_outcome value,
                        struct hc_tile_outcome *outcome)
{
    hc_put_outcome(shape, state, value, outcome);
}

const struct hc_cell_kernels HC_VARIANT(hc_cell_kernels) = {post_tile, excerpt_tile, average_tile, probe_tile,
                                                            put_outcome};
