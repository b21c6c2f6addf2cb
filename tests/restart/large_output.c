/* Writes one record of a variable of over 4 GiB, for test_large_output.py. Every value of a tile is the tile's number
 * plus 1. Only the first and last tiles are written, unless a second argument asks for all. */
#include <stdio.h>

#include "io/output.h"
#include "runtime/job.h"

static void *number_of(const struct hc_tile *tile, int variable G_GNUC_UNUSED, void *context)
{
    double *values = g_new(double, hc_box_cells(tile->box));
    g_ptr_array_add(context, values);
    for (size_t i = 0; i < hc_box_cells(tile->box); i++)
        values[i] = tile->number + 1;
    return values;
}

int main(int argc, char **argv)
{
    const struct hc_output_layout layout = {.cells = {1024, 1024, 528},
                                            .spacing = {1, 1, 1},
                                            .length_units = "m",
                                            .time_units = "s",
                                            .variables = &(struct hc_output_variable){"tile", "1", NULL},
                                            .variable_count = 1,
                                            .records = 1};
    GError *error = NULL;
    if (argc < 2 || !hc_job_start(&error))
        return HC_BAD_INPUT;
    struct hc_tiling *tiling = hc_tiling_new((struct hc_grid){.cells = {1024, 1024, 528}}, (int[]){256, 32, 16});
    struct hc_tiles tiles = {.tiling = tiling, .own = g_new(struct hc_tile, tiling->count)};
    for (int number = 0; number < tiling->count; number++)
        if (number % hc_job.ranks == hc_job.rank && (argc > 2 || number == 0 || number == tiling->count - 1))
            tiles.own[tiles.count++] = (struct hc_tile){.number = number, .box = hc_tiling_box(tiling, number)};

    g_autoptr(GPtrArray) arrays = g_ptr_array_new_with_free_func(g_free);
    struct hc_output *output = hc_output_open(argv[1], &layout, &error);
    if (output)
        hc_output_write(output, 7, &tiles, 0, 1, number_of, arrays, &error);
    if (!hc_output_close(output, &error))
        fprintf(stderr, "%s\n", error->message);
    g_free(tiles.own);
    hc_tiling_free(tiling);
    hc_job_stop();
    return error ? error->code : HC_OK;
}
