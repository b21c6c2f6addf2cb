/* A few fields of a tile, scaled and copied out of its briquettes as [field][z][y][x]. One source for cores and
 * devices. */
#ifndef CODELETS_EXCERPT_H
#define CODELETS_EXCERPT_H

#include "ppm/briquette.h"

enum { HC_EXCERPT_FIELDS = 5 };

struct hc_excerpt {
    double scale;
    struct hc_shape shape;
    int count, fields[HC_EXCERPT_FIELDS];
};

HC_INLINE size_t hc_excerpt_cells(struct hc_excerpt excerpt)
{
    return (size_t)excerpt.shape.cells[HC_X] * excerpt.shape.cells[HC_Y] * excerpt.shape.cells[HC_Z];
}

HC_INLINE void hc_excerpt_cell(struct hc_excerpt excerpt, HC_GLOBAL const hc_real *state, HC_GLOBAL hc_real *copy,
                               int x, int y, int z)
{
    const size_t from = hc_cell_offset(excerpt.shape, 0, x, y, z);
    const size_t to = ((size_t)z * excerpt.shape.cells[HC_Y] + y) * excerpt.shape.cells[HC_X] + x;
    HC_UNROLL
    for (int i = 0; i < HC_EXCERPT_FIELDS; i++)
        if (i < excerpt.count)
            copy[i * hc_excerpt_cells(excerpt) + to] =
                (hc_real)excerpt.scale * state[from + excerpt.fields[i] * HC_BRIQUETTE];
}

#endif
