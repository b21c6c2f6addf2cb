/* Halo packing. */
#ifndef PPM_PACK_H
#define PPM_PACK_H

#include "ppm/briquette.h"

/* Where, in a pencil, lane 0 of field 0 of a halo's plane lies. */
HC_INLINE size_t hc_halo_source(struct hc_halo halo, int side, int plane)
{
    const int cells = hc_cells_along(halo.shape, halo.axis);
    const int cell = (side == HC_LOW ? plane : plane + halo.depth * (cells - 1)) % cells;
    return cell / HC_EDGE * hc_pencil_stride(halo.shape, halo.axis) + cell % HC_EDGE * HC_PLANE;
}

#endif
