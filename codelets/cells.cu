/* The device's loops over codelets/ledger.h and codelets/excerpt.h. codelets/cells.h gives their launches. */
#include <hetchem/vector/device.h>

#include "codelets/cells.h"
#include "codelets/solver/batch.h"

/* A thread takes one species up one column of briquettes, and so has its entries of the ledger to itself. */
HC_KERNEL(HC_TILE_THREADS)
hc_post_columns(struct hc_post post, HC_GLOBAL hc_real *state, HC_GLOBAL const double *rates, HC_GLOBAL double *ledger)
{
    const int thread = hc_group() * HC_TILE_THREADS + hc_thread(), columns = hc_pencil_count(post.shape, HC_Z);
    if (thread / post.species >= columns)
        return;
    for (size_t briquette = thread / post.species; briquette < hc_briquette_count(post.shape); briquette += columns)
        hc_post_briquette(post, state, rates, ledger, briquette, thread % post.species);
}

HC_KERNEL(HC_TILE_THREADS)
hc_copy_excerpt(struct hc_excerpt excerpt, HC_GLOBAL const hc_real *state, HC_GLOBAL hc_real *copy)
{
    const int cell = hc_group() * HC_TILE_THREADS + hc_thread(), row = cell / excerpt.shape.cells[HC_X];
    if ((size_t)cell < hc_excerpt_cells(excerpt))
        hc_excerpt_cell(excerpt, state, copy, cell % excerpt.shape.cells[HC_X], row % excerpt.shape.cells[HC_Y],
                        row / excerpt.shape.cells[HC_Y]);
}

/* A group takes a briquette. */
HC_KERNEL(HC_BRIQUETTE)
hc_average_excerpt(struct hc_excerpt excerpt, HC_GLOBAL hc_real *state)
{
    hc_average_cell(excerpt, state, hc_group(), hc_thread());
}

HC_KERNEL(HC_TILE_THREADS)
hc_take_probes(int count, HC_GLOBAL const hc_real *state, HC_GLOBAL struct hc_probe *probes)
{
    const int probe = hc_group() * HC_TILE_THREADS + hc_thread();
    if (probe < count)
        hc_take_probe(state, probes + probe);
}

/* One group adds up the solver's results for a tile, and copies out the first cell that failed. */
HC_KERNEL(HC_TILE_THREADS)
hc_sum_results(struct hc_shape shape, HC_GLOBAL const hc_real *state, HC_GLOBAL const struct hc_cell_result *results,
               HC_GLOBAL struct hc_tile_outcome *outcome)
{
    HC_SHARED struct hc_tile_outcome parts[HC_TILE_THREADS];
    const int64_t cells = (int64_t)hc_briquette_count(shape) * HC_BRIQUETTE;
    struct hc_tile_outcome sum = {0, 0, cells};
    for (int64_t cell = hc_thread(); cell < cells; cell += HC_TILE_THREADS) {
        sum.solved_cells += results[cell].status == HC_RESULT_SOLVED;
        sum.steps += results[cell].steps;
        if (results[cell].status > HC_RESULT_EMPTY && cell < sum.failed_cell)
            sum.failed_cell = cell;
    }
    for (int width = HC_TILE_THREADS / 2; width > 0; width /= 2) {
        if (hc_thread() >= width && hc_thread() < 2 * width)
            parts[hc_thread()] = sum;
        hc_barrier();
        if (hc_thread() < width) {
            const struct hc_tile_outcome other = parts[hc_thread() + width];
            sum.solved_cells += other.solved_cells;
            sum.steps += other.steps;
            sum.failed_cell = other.failed_cell < sum.failed_cell ? other.failed_cell : sum.failed_cell;
        }
    }
    sum.failed_cell = sum.failed_cell < cells ? sum.failed_cell : -1;
    if (hc_thread() == 0)
        hc_put_outcome(shape, state, sum, outcome);
}
