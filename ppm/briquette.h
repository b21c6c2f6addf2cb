/* Where a tile keeps its cells, face fluxes and halos (docs/transport.md). Offsets and sizes count values, not bytes.
 *
 * A tile is [briquette z][briquette y][briquette x][field][4][4][4], padded with zeros to whole briquettes.
 * The order inside a briquette follows the axis that is swept next, so that a plane across the sweep is contiguous:
 * [x][y][z] for X, [y][x][z] for Y and [z][x][y] for Z. Between pairs of steps it is that of X. */
#ifndef PPM_BRIQUETTE_H
#define PPM_BRIQUETTE_H

#include <hetchem/vector.h>

enum hc_axis { HC_X, HC_Y, HC_Z };
enum hc_side { HC_LOW, HC_HIGH };

enum {
    HC_EDGE = 4,      /* cells along a briquette */
    HC_PLANE = 16,    /* cells across a pencil: its lanes */
    HC_BRIQUETTE = 64 /* cells in a briquette */
};

/* PPB's ten fields: the mean; x, y, z; xx, yy, zz; yz, xz, xy. Each kind is indexed by an axis. */
enum { HC_LINEAR = 1, HC_SQUARE = 4, HC_MIXED = 7, HC_MOMENTS = 10 };

struct hc_shape {
    int cells[3]; /* real cells along each axis, at least 1 */
    int fields;
};

/* A constant index keeps the shape in a GPU's registers. */
HC_INLINE int hc_cells_along(struct hc_shape shape, int axis)
{
    return axis == HC_X ? shape.cells[HC_X] : axis == HC_Y ? shape.cells[HC_Y] : shape.cells[HC_Z];
}

HC_INLINE int hc_briquettes_along(struct hc_shape shape, int axis)
{
    return (hc_cells_along(shape, axis) + HC_EDGE - 1) / HC_EDGE;
}

HC_INLINE size_t hc_briquette_count(struct hc_shape shape)
{
    return (size_t)hc_briquettes_along(shape, HC_X) * hc_briquettes_along(shape, HC_Y) *
           hc_briquettes_along(shape, HC_Z);
}

HC_INLINE size_t hc_state_size(struct hc_shape shape)
{
    return hc_briquette_count(shape) * shape.fields * HC_BRIQUETTE;
}

/* The lane of cell (x, y, z) in its pencil along the axis. */
HC_INLINE int hc_lane_of(int axis, int x, int y, int z)
{
    return (axis == HC_X ? y : x) % HC_EDGE * HC_EDGE + (axis == HC_Z ? y : z) % HC_EDGE;
}

/* A field of cell (x, y, z) of the tile, between pairs of steps. The cell's next field is HC_BRIQUETTE further on. */
HC_INLINE size_t hc_cell_offset(struct hc_shape shape, int field, int x, int y, int z)
{
    const size_t row = (size_t)(z / HC_EDGE) * hc_briquettes_along(shape, HC_Y) + y / HC_EDGE;
    const size_t briquette = row * hc_briquettes_along(shape, HC_X) + x / HC_EDGE;
    return (briquette * shape.fields + field) * HC_BRIQUETTE + x % HC_EDGE * HC_PLANE + hc_lane_of(HC_X, x, y, z);
}

/* Pencils along an axis are numbered in the order of their first briquettes. */
HC_INLINE int hc_pencil_count(struct hc_shape shape, int axis)
{
    return hc_briquettes_along(shape, axis == HC_X ? HC_Y : HC_X) *
           hc_briquettes_along(shape, axis == HC_Z ? HC_Y : HC_Z);
}

HC_INLINE int hc_pencil_of(struct hc_shape shape, int axis, int x, int y, int z)
{
    const int row = (axis == HC_Z ? y : z) / HC_EDGE, column = (axis == HC_X ? y : x) / HC_EDGE;
    return row * hc_briquettes_along(shape, axis == HC_X ? HC_Y : HC_X) + column;
}

/* From one briquette of a pencil to the next. */
HC_INLINE size_t hc_pencil_stride(struct hc_shape shape, int axis)
{
    const size_t along_x = axis > HC_X ? hc_briquettes_along(shape, HC_X) : 1;
    const size_t along_y = axis > HC_Y ? hc_briquettes_along(shape, HC_Y) : 1;
    return along_x * along_y * shape.fields * HC_BRIQUETTE;
}

HC_INLINE size_t hc_pencil_offset(struct hc_shape shape, int axis, int pencil)
{
    const int along_x = hc_briquettes_along(shape, HC_X);
    const int together = axis == HC_X ? 1 : axis == HC_Y ? along_x : hc_pencil_count(shape, HC_Z);
    const size_t first = (size_t)(pencil / together) * together * hc_briquettes_along(shape, axis) + pencil % together;
    return first * shape.fields * HC_BRIQUETTE;
}

/* Face fluxes are an array of their own, [axis][pencil][face][lane], that no sweep rewrites. An axis of n cells has
 * n + 1 faces, so neighbouring tiles both hold their shared face, and must hold the same number there. Padded lanes
 * hold 0. This is where an axis starts; axis 3 gives the size. */
HC_INLINE size_t hc_flux_start(struct hc_shape shape, int axis)
{
    size_t start = 0;
    for (int before = HC_X; before < axis; before++)
        start += (size_t)hc_pencil_count(shape, before) * (hc_cells_along(shape, before) + 1) * HC_PLANE;
    return start;
}

HC_INLINE size_t hc_flux_size(struct hc_shape shape)
{
    return hc_flux_start(shape, 3);
}

/* The low face of cell (x, y, z), whose coordinate along the axis may be one past the last cell. */
HC_INLINE size_t hc_flux_offset(struct hc_shape shape, int axis, int x, int y, int z)
{
    const size_t first = (size_t)hc_pencil_of(shape, axis, x, y, z) * (hc_cells_along(shape, axis) + 1);
    const int face = axis == HC_X ? x : axis == HC_Y ? y : z;
    return hc_flux_start(shape, axis) + (first + face) * HC_PLANE + hc_lane_of(axis, x, y, z);
}

/* The planes at one end of a tile, packed for its neighbour as [pencil][field][plane][lane], lowest plane first. */
struct hc_halo {
    struct hc_shape shape;
    int axis;   /* also the order that the briquettes are in */
    int fields; /* the first so many */
    int depth;  /* planes, up to HC_EDGE */
};

HC_INLINE size_t hc_halo_size(struct hc_halo halo)
{
    return (size_t)hc_pencil_count(halo.shape, halo.axis) * halo.fields * halo.depth * HC_PLANE;
}

/* Steps come in pairs, X Y Z Z Y X. Pass 6 is the next pair's first. */
enum { HC_PASSES = 6 };

HC_INLINE int hc_pass_axis(int pass)
{
    return pass <= HC_Z ? pass : pass < HC_PASSES ? HC_PASSES - 1 - pass : HC_X;
}

#endif
