/* The order of elimination, and the pattern of the LU factors that it gives. */
#ifndef MECHANISMS_PLAN_SPARSITY_H
#define MECHANISMS_PLAN_SPARSITY_H

#include "mechanisms/plan/network.h"

/* Line i holds items[start[i]] to items[start[i + 1] - 1], which rise. */
struct hc_lines {
    int *start, *items;
};

/* Rows and columns are numbered in the order of elimination. */
struct hc_sparsity {
    int size;
    int *species; /* the state index of each row */
    int *rows;    /* the row of each state index */
    struct hc_lines by_row, by_column;
    int jacobian_nonzeros;
    int64_t updates; /* multiply-adds in one factorisation */
};

struct hc_sparsity hc_sparsity_of(const struct hc_network *network);
void hc_sparsity_clear(struct hc_sparsity *sparsity);

/* Both counts include the whole diagonal. */
void hc_count_nonzeros(const struct hc_mechanism *mechanism, int *jacobian, int *lu);

#endif
