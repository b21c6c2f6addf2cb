#include "drivers/checkpoint/arrays.h"

#include "codelets/halo.h"

const struct hc_store *hc_kept_state(const struct hc_kept *kept G_GNUC_UNUSED, const struct hc_tile *tile)
{
    return &tile->state;
}

struct hc_piece hc_kept_piece(const struct hc_kept *kept, struct hc_box box)
{
    struct hc_piece piece = {.precision = kept->precision, .count = {kept->extent == HC_IN_CELLS ? 1 : kept->fields}};
    const int grain = kept->extent == HC_IN_COLUMNS ? HC_EDGE : 1;
    const int flat = kept->extent == HC_IN_COLUMNS ? HC_Z : kept->extent == HC_AT_END ? kept->axis : -1;
    for (int axis = HC_X; axis <= HC_Z; axis++) {
        piece.start[3 - axis] = axis == flat ? 0 : box.origin[axis] / grain;
        piece.count[3 - axis] = axis == flat ? 1 : (box.cells[axis] + grain - 1) / grain;
    }
    return piece;
}

struct hc_piece hc_kept_whole(const struct hc_kept *kept, const struct hc_tiles *tiles)
{
    const int *cells = tiles->tiling->grid.cells;
    return hc_kept_piece(kept, (struct hc_box){.cells = {cells[HC_X], cells[HC_Y], cells[HC_Z]}});
}

size_t hc_kept_bytes(const struct hc_kept *kept, const struct hc_tiles *tiles)
{
    const struct hc_piece whole = hc_kept_whole(kept, tiles);
    return hc_piece_values(&whole) * hc_value_bytes(kept->precision);
}

static size_t offset_in_store(const struct hc_kept *kept, struct hc_shape shape, int item, int x, int y, int z)
{
    if (kept->extent == HC_IN_CELLS)
        return hc_cell_offset(shape, kept->field, x, y, z);
    if (kept->extent == HC_IN_COLUMNS)
        return ((size_t)y * hc_briquettes_along(shape, HC_X) + x) * shape.fields + item;
    return ((size_t)hc_pencil_of(shape, kept->axis, x, y, z) * shape.fields + item) * HC_PLANE +
           hc_lane_of(kept->axis, x, y, z);
}

static void copy(const struct hc_kept *kept, const struct hc_tile *tile, const struct hc_piece *piece, bool to_store)
{
    const struct hc_store *store = kept->store_of(kept, tile);
    const struct hc_shape shape = hc_tile_shape(tile, kept->fields);
    const size_t bytes = hc_value_bytes(kept->precision);
    char *filed = piece->values;
    starpu_data_acquire(store->handle, to_store ? STARPU_RW : STARPU_R);
    for (int item = 0; item < piece->count[0]; item++)
        for (int z = 0; z < piece->count[1]; z++)
            for (int y = 0; y < piece->count[2]; y++)
                for (int x = 0; x < piece->count[3]; x++, filed += bytes) {
                    char *stored = (char *)store->memory + offset_in_store(kept, shape, item, x, y, z) * bytes;
                    char *to = to_store ? stored : filed, *from = to_store ? filed : stored;
                    if (bytes == sizeof(double)) /* a constant size makes it one move */
                        memcpy(to, from, sizeof(double));
                    else
                        memcpy(to, from, sizeof(float));
                }
    hc_store_release(store);
}

void hc_kept_gather(const struct hc_kept *kept, const struct hc_tile *tile, const struct hc_piece *piece)
{
    copy(kept, tile, piece, false);
}

void hc_kept_scatter(const struct hc_kept *kept, const struct hc_tile *tile, const struct hc_piece *piece)
{
    copy(kept, tile, piece, true);
}
