/* PPM transport of a rank's tiles, as tasks. */
#ifndef CODELETS_ADVECTION_H
#define CODELETS_ADVECTION_H

#include "codelets/halo.h"
#include "ppm/transport.h"

struct hc_advector {
    struct hc_tiles *tiles;
    enum hc_isa isa;
    enum hc_precision precision;
    int fields;
    struct hc_sweep tracers; /* says how many there are, and which move by PPB; the rest is filled in for each task */
    enum hc_boundary ends[3][2]; /* of the grid, along each axis that is not periodic */
    /* Beside each tile's state (ppm/briquette.h, ppm/sweep.h): */
    const struct hc_tile_stores *flux;
    const struct hc_tile_stores *crossed[3][2]; /* at the grid's open ends */
    const struct hc_tile_stores *beyond[3][2];  /* there too, if any inflow varies */

    /* Made by hc_advector_start: */
    struct hc_store inflow;
    int64_t sweeps; /* of the whole grid, so far */
};

/* inflow has a mixing ratio for each tracer, in the run's precision. */
bool hc_advector_start(struct hc_advector *advector, const void *inflow, GError **error);
void hc_advector_stop(struct hc_advector *advector);

/* Submits one of a pair's six sweeps, which moves the air by the fluxes times scale. */
void hc_advector_submit_pass(struct hc_advector *advector, int number, double scale);

/* Submits pairs of steps, X Y Z Z Y X, that together move the air by the fluxes times seconds. repeats is NULL, or
 * says for each row of briquettes how often it makes each X sweep. It must not fall toward either end of the grid. */
void hc_advector_submit(struct hc_advector *advector, double seconds, int pairs, const int *repeats);

/* Queues one tile's sweep. The arrays are the queue's buffers. */
bool hc_sweep_on_device(struct hc_queue *queue, enum hc_precision precision, const struct hc_sweep *sweep,
                        const struct hc_sweep_arrays *arrays, GError **error);

#endif
