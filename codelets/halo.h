/* The task that packs a tile's faces for its neighbours. */
#ifndef CODELETS_HALO_H
#define CODELETS_HALO_H

#include <hetchem/isa.h>

#include "ppm/briquette.h"
#include "ppm/values.h"
#include "runtime/tiles.h"

extern const struct hc_program hc_program_transport;

struct hc_packing {
    struct hc_halo halo;
    enum hc_isa isa;
    enum hc_precision precision;
};

static inline int hc_value_bits(enum hc_precision precision)
{
    return 8 * (int)hc_value_bytes(precision);
}

static inline struct hc_shape hc_tile_shape(const struct hc_tile *tile, int fields)
{
    return (struct hc_shape){{tile->box.cells[0], tile->box.cells[1], tile->box.cells[2]}, fields};
}

/* Packs within another task. */
void hc_pack_on_cpu(const struct hc_packing *packing, const void *state, void *low, void *high);
bool hc_pack_on_device(struct hc_queue *queue, const struct hc_packing *packing, void *state, void *low, void *high,
                       GError **error);

/* Completes the task that hc_exchange.pack is given. packing must last until that callback's caller has submitted it.
 */
void hc_halo_task(const struct hc_packing *packing, const struct hc_tile *tile, struct hc_task *task);

#endif
