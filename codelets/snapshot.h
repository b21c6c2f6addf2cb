/* The tasks that take what output needs from a tile, so that the tile can go on, and stay on its device. */
#ifndef CODELETS_SNAPSHOT_H
#define CODELETS_SNAPSHOT_H

#include "codelets/excerpt.h"
#include "codelets/halo.h"

/* An excerpt that starts its copy drops what that held. */
void hc_snapshot_submit(struct hc_excerpt excerpt, enum hc_isa isa, enum hc_precision precision,
                        const struct hc_tile *tile, const struct hc_store *copy);
void hc_average_submit(struct hc_excerpt excerpt, enum hc_isa isa, enum hc_precision precision,
                       const struct hc_tile *tile);
/* Fills in a store of struct hc_probe. */
void hc_probes_submit(enum hc_isa isa, enum hc_precision precision, const struct hc_tile *tile,
                      const struct hc_store *probes);

#endif
