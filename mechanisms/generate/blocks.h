/* The statements of a block: a few results that grow side by side in registers, so that their chains of dependent
 * operations overlap and each shared operand is loaded once. */
#ifndef MECHANISMS_GENERATE_BLOCKS_H
#define MECHANISMS_GENERATE_BLOCKS_H

#include "mechanisms/generate/writer.h"
#include "mechanisms/plan/plan.h"

enum { HC_BLOCK = 28 }; /* of AVX-512's 32 registers */

struct hc_generator {
    struct hc_writer writer;
    const struct hc_plan *plan;
    const int32_t *words;
    /* The LU factors lie in the order in which a solve reads them. Per entry: its place there, or -1. */
    int *places, placed;
    /* Entries that are plain multiples of one product share the first one's place, which holds the product itself.
     * Per entry: that first entry, or -1. */
    int *shared;
    int *uses;    /* per product: its terms still to come */
    bool *stored; /* per product: an earlier block has left it in p */
};

/* One result of a block, held in the variable a<its place in the block>. */
struct hc_result {
    int32_t target, next, end, pivot;
    bool started, done;
};

/* hc_element, with entries of the factors moved to their places. */
struct hc_reference hc_place(struct hc_generator *g, enum hc_array_name array, int index);
void hc_count_uses(struct hc_generator *g, struct hc_products products, struct hc_sums sums);
/* Leaves the sums of the given numbers in the block's variables; if adding, on top of those elements of f. */
void hc_write_sums(struct hc_generator *g, struct hc_products products, struct hc_sums sums, const int *numbers,
                   int count, bool adding);
/* Runs eliminations whose starting values are in the block's variables. ranks orders the operands as their terms do. */
void hc_write_eliminations(struct hc_generator *g, enum hc_array_name array, struct hc_result *results, int count,
                           const int *ranks);

#endif
