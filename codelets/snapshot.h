/* The task that copies a few fields of a tile for output, so that the tile can go on, and stay on its device. */
#ifndef CODELETS_SNAPSHOT_H
#define CODELETS_SNAPSHOT_H

#include "codelets/excerpt.h"
#include "codelets/halo.h"

void hc_snapshot_submit(struct hc_excerpt excerpt, enum hc_isa isa, enum hc_precision precision,
                        const struct hc_tile *tile, const struct hc_store *copy);

#endif
