/* What happens to a tile's cells around the solver: emission, clipping, and the accounts of both and of chemistry.
 * One source for cores and devices. A briquette's sums have a fixed order, so no tiling or device changes them. */
#ifndef CODELETS_LEDGER_H
#define CODELETS_LEDGER_H

#include "ppm/sweep.h"

/* After the fields that sweeps carry (the air in mol, the species' mixing ratios and any moments) come these. */
enum {
    HC_STEP_FIELD,   /* s: the solver's next step */
    HC_SOURCE_FIELD, /* mol-1: the cell's share of the emissions, over its air */
    HC_INPUT_FIELDS  /* the solver's inputs, from here on */
};

/* A tile's ledger is doubles, [column of briquettes][species][entry]; in mol, but for the last two. */
enum hc_ledger_entry {
    HC_INITIAL,
    HC_EMITTED,
    HC_REACTED,
    HC_CLIPPED, /* added in raising negative values to 0 */
    HC_FINAL,
    HC_CLIPPED_COUNT,
    HC_FINAL_PEAK, /* the greatest mixing ratio */
    HC_ENTRIES
};

enum hc_posting { HC_POST_INITIAL, HC_POST_EMISSION, HC_POST_REACTION, HC_POST_FINAL };

struct hc_post {
    double seconds; /* of emission */
    struct hc_shape shape;
    int species, carried_fields;
    int posting; /* enum hc_posting */
};

HC_INLINE size_t hc_ledger_size(struct hc_shape shape, int species)
{
    return (size_t)hc_pencil_count(shape, HC_Z) * species * HC_ENTRIES;
}

/* The sum of a b over a briquette, in eight parts that a CPU adds at once. */
HC_INLINE double hc_briquette_dot(HC_GLOBAL const hc_real *a, HC_GLOBAL const hc_real *b)
{
    double part[8] = {0};
    for (int row = 0; row < HC_BRIQUETTE; row += 8)
        for (int i = 0; i < 8; i++)
            part[i] += (double)a[row + i] * (double)b[row + i];
    return ((part[0] + part[4]) + (part[2] + part[6])) + ((part[1] + part[5]) + (part[3] + part[7]));
}

HC_INLINE void hc_emit(HC_GLOBAL const hc_real *air, HC_GLOBAL const hc_real *source, hc_real moles,
                       HC_GLOBAL hc_real *ratio, HC_GLOBAL double *entries)
{
    if (moles == 0)
        return;
    for (int cell = 0; cell < HC_BRIQUETTE; cell++)
        ratio[cell] += moles * source[cell];
    entries[HC_EMITTED] += (double)moles * hc_briquette_dot(air, source);
}

HC_INLINE void hc_clip(HC_GLOBAL const hc_real *air, HC_GLOBAL hc_real *ratio, HC_GLOBAL double *entries)
{
    hc_uint negatives = 0;
    for (int cell = 0; cell < HC_BRIQUETTE; cell++)
        negatives += ratio[cell] < 0;
    if (!negatives)
        return;
    entries[HC_CLIPPED_COUNT] += (double)negatives;
    for (int cell = 0; cell < HC_BRIQUETTE; cell++) {
        if (ratio[cell] < 0) {
            entries[HC_CLIPPED] -= (double)air[cell] * (double)ratio[cell];
            ratio[cell] = 0;
        }
    }
}

/* One species of one briquette. The briquettes of a column must come in order, lowest first. rates are in mol s-1. */
HC_INLINE void hc_post_briquette(struct hc_post post, HC_GLOBAL hc_real *state, HC_GLOBAL const double *rates,
                                 HC_GLOBAL double *ledger, size_t briquette, int species)
{
    HC_GLOBAL hc_real *record = state + briquette * post.shape.fields * HC_BRIQUETTE;
    HC_GLOBAL hc_real *ratio = record + (HC_FIRST_TRACER + species) * HC_BRIQUETTE;
    HC_GLOBAL const hc_real *air = record + HC_AIR * HC_BRIQUETTE;
    HC_GLOBAL double *entries =
        ledger + (briquette % hc_pencil_count(post.shape, HC_Z) * post.species + species) * HC_ENTRIES;

    if (post.posting == HC_POST_EMISSION)
        hc_emit(air, record + (post.carried_fields + HC_SOURCE_FIELD) * HC_BRIQUETTE,
                (hc_real)(rates[species] * post.seconds), ratio, entries);
    const double moles = hc_briquette_dot(air, ratio);
    if (post.posting == HC_POST_INITIAL) {
        entries[HC_INITIAL] += moles;
    } else if (post.posting == HC_POST_EMISSION) {
        entries[HC_REACTED] -= moles;
    } else if (post.posting == HC_POST_REACTION) {
        entries[HC_REACTED] += moles;
        hc_clip(air, ratio, entries);
    } else {
        entries[HC_FINAL] += moles;
        double peak = entries[HC_FINAL_PEAK];
        for (int cell = 0; cell < HC_BRIQUETTE; cell++)
            peak = (double)ratio[cell] > peak ? (double)ratio[cell] : peak;
        entries[HC_FINAL_PEAK] = peak;
    }
}

/* How one call of the solver went on a tile. The fields of the failed cell follow it, as doubles. */
struct hc_tile_outcome {
    int64_t solved_cells, steps;
    int64_t failed_cell; /* the first, counting through the briquettes; -1 if none */
};

HC_INLINE void hc_put_outcome(struct hc_shape shape, HC_GLOBAL const hc_real *state, struct hc_tile_outcome value,
                              HC_GLOBAL struct hc_tile_outcome *outcome)
{
    HC_GLOBAL double *fields = (HC_GLOBAL double *)(outcome + 1);
    const int64_t briquette = value.failed_cell / HC_BRIQUETTE, cell = value.failed_cell % HC_BRIQUETTE;
    *outcome = value;
    for (int field = 0; field < shape.fields; field++)
        fields[field] =
            value.failed_cell < 0 ? 0 : (double)state[(briquette * shape.fields + field) * HC_BRIQUETTE + cell];
}

#endif
