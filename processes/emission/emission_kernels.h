/* What the kernels of emission are told. For cores and devices. */
#ifndef PROCESSES_EMISSION_EMISSION_KERNELS_H
#define PROCESSES_EMISSION_EMISSION_KERNELS_H

#include "codelets/column.h"

/* A release is an emission above the lowest layer. They are sorted by their keys, which are hc_column_key's. */
enum { HC_RELEASE_KEY, HC_RELEASE_LEVEL, HC_RELEASE_MOLES, HC_RELEASE_ITEMS };

/* The kernel hc_emit takes the state, the amounts and the columns' accounts, and an item is a key. The amounts are
 * doubles: each slot's tracer; the mol that enter the lowest layer, by key; and the releases. */
struct hc_emission_step {
    struct hc_shape shape;
    int slots, releases;
};

/* The kernel hc_emit_city takes the state, the ledger, and each tracer's mol s-1 as doubles. An item is a tracer in a
 * column of briquettes. */
struct hc_city_step {
    double seconds;
    struct hc_shape shape;
    int tracers;
    int source; /* the field of each cell's share of the emissions over its air, in mol-1 */
};

#endif
