/* The order of elimination, and the pattern of the LU factors that it gives. */
#ifndef MECHANISMS_PLAN_SPARSITY_H
#define MECHANISMS_PLAN_SPARSITY_H

#include "mechanisms/plan/network.h"

/* Rows and columns are numbered in the order of elimination. */
struct hc_sparsity {
    int size;
    int *species;   /* the state index of each row */
    int *rows;      /* the row of each state index */
    int *row_start; /* size + 1 places in columns */
    int *columns;   /* rising within each row */
    int jacobian_nonzeros;
    int64_t updates; /* multiply-adds in one factorisation */
};

struct hc_sparsity hc_sparsity_of(const struct hc_network *network);
void hc_sparsity_clear(struct hc_sparsity *sparsity);

/* Both counts include the whole diagonal. */
void hc_count_nonzeros(const struct hc_mechanism *mechanism, int *jacobian, int *lu);

#endif
