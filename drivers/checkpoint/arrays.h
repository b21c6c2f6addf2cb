/* The arrays that a checkpoint keeps: how each lies in a tile's store, and how in a file that knows no tiles. */
#ifndef DRIVERS_CHECKPOINT_ARRAYS_H
#define DRIVERS_CHECKPOINT_ARRAYS_H

#include "io/ncfile.h"
#include "runtime/tiles.h"

enum hc_extent {
    HC_IN_CELLS,   /* one field of a store of briquettes; (z, y, x) in the file */
    HC_IN_COLUMNS, /* [column of briquettes][field], in tiles of whole columns; (field, 1, y / 4, x / 4) */
    HC_AT_END      /* [pencil][field][lane] at one end of the grid; (field, z, y, x), with 1 along the axis */
};

struct hc_kept {
    const char *name; /* any text */
    enum hc_extent extent;
    enum hc_precision precision;
    int fields;     /* in the store */
    int field;      /* of HC_IN_CELLS */
    int axis, side; /* of HC_AT_END */
    /* Asked each time, since tiles move. A store with no memory means that the tile has no part in the array. */
    const struct hc_store *(*store_of)(const struct hc_kept *kept, const struct hc_tile *tile);
    const void *owner; /* for store_of */
};

/* The store_of for a tile's own state. */
const struct hc_store *hc_kept_state(const struct hc_kept *kept, const struct hc_tile *tile);

/* What lies in a box of cells, without its variable or values. */
struct hc_piece hc_kept_piece(const struct hc_kept *kept, struct hc_box box);
/* The whole grid's. */
struct hc_piece hc_kept_whole(const struct hc_kept *kept, const struct hc_tiles *tiles);
size_t hc_kept_bytes(const struct hc_kept *kept, const struct hc_tiles *tiles);

/* Both wait for the tasks that use the store. */
void hc_kept_gather(const struct hc_kept *kept, const struct hc_tile *tile, const struct hc_piece *piece);
void hc_kept_scatter(const struct hc_kept *kept, const struct hc_tile *tile, const struct hc_piece *piece);

#endif
