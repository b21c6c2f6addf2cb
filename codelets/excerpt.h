/* What output takes from a tile: a few whole fields, their means over time, and single cells. One source for cores and
 * devices. */
#ifndef CODELETS_EXCERPT_H
#define CODELETS_EXCERPT_H

#include "ppm/briquette.h"

enum { HC_EXCERPT_FIELDS = 5 };

struct hc_excerpt {
    double scale;
    double keep; /* of a mean: the weight of its old value */
    struct hc_shape shape;
    int count, fields[HC_EXCERPT_FIELDS];
    int unit;  /* if not 0, a field that multiplies those */
    int first; /* where the first of them goes: a field of the copy, or the state's field of its mean */
};

HC_INLINE size_t hc_excerpt_cells(struct hc_excerpt excerpt)
{
    return (size_t)excerpt.shape.cells[HC_X] * excerpt.shape.cells[HC_Y] * excerpt.shape.cells[HC_Z];
}

HC_INLINE hc_real hc_excerpt_factor(struct hc_excerpt excerpt, HC_GLOBAL const hc_real *cell)
{
    return (hc_real)excerpt.scale * (excerpt.unit ? cell[excerpt.unit * HC_BRIQUETTE] : 1);
}

/* The copy is [field][z][y][x]. */
HC_INLINE void hc_excerpt_cell(struct hc_excerpt excerpt, HC_GLOBAL const hc_real *state, HC_GLOBAL hc_real *copy,
                               int x, int y, int z)
{
    HC_GLOBAL const hc_real *cell = state + hc_cell_offset(excerpt.shape, 0, x, y, z);
    const size_t to = ((size_t)z * excerpt.shape.cells[HC_Y] + y) * excerpt.shape.cells[HC_X] + x;
    const hc_real factor = hc_excerpt_factor(excerpt, cell);
    HC_UNROLL
    for (int i = 0; i < HC_EXCERPT_FIELDS; i++)
        if (i < excerpt.count)
            copy[(excerpt.first + i) * hc_excerpt_cells(excerpt) + to] =
                factor * cell[excerpt.fields[i] * HC_BRIQUETTE];
}

HC_INLINE void hc_average_cell(struct hc_excerpt excerpt, HC_GLOBAL hc_real *state, size_t briquette, int lane)
{
    HC_GLOBAL hc_real *cell = state + briquette * excerpt.shape.fields * HC_BRIQUETTE + lane;
    const hc_real factor = hc_excerpt_factor(excerpt, cell);
    HC_UNROLL
    for (int i = 0; i < HC_EXCERPT_FIELDS; i++) {
        if (i < excerpt.count) {
            HC_GLOBAL hc_real *mean = cell + (excerpt.first + i) * HC_BRIQUETTE;
            *mean = (hc_real)excerpt.keep * *mean + factor * cell[excerpt.fields[i] * HC_BRIQUETTE];
        }
    }
}

/* One value of the state, and where it lies. */
struct hc_probe {
    int64_t offset;
    double value;
};

HC_INLINE void hc_take_probe(HC_GLOBAL const hc_real *state, HC_GLOBAL struct hc_probe *probe)
{
    probe->value = (double)state[probe->offset];
}

#endif
