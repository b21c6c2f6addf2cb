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
    int *uses;    /* per partial derivative: its terms still to come */
    bool *stored; /* per partial derivative: an earlier block has left it in p */
};

/* One result of a block, held in the variable a<its place in the block>. */
struct hc_result {
    int32_t target, next, end, pivot;
    bool done;
};

/* hc_element, with entries of the factors moved to their places. */
struct hc_reference hc_place(struct hc_generator *g, enum hc_array_name array, int index);
void hc_count_uses(struct hc_generator *g);
/* Leaves a product in t. */
void hc_write_product(struct hc_generator *g, struct hc_products products, int product);
/* Adds t, times one of the plan's numbers, to a variable of the block. */
void hc_write_addend(struct hc_generator *g, int place, bool started, int32_t number);
/* Leaves those entries of the Jacobian in the block's variables. */
void hc_write_jacobian(struct hc_generator *g, const int *entries, int count);
/* Runs eliminations whose starting values are in the block's variables. ranks orders the operands as their terms do. */
void hc_write_eliminations(struct hc_generator *g, enum hc_array_name array, struct hc_result *results, int count,
                           const int *ranks);

#endif
