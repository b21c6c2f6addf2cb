/* The vertical flux that leaves each cell of a column with a given air mass, from 0 on the ground:
 *     F_top = F_bottom + (m - target) / seconds - net horizontal outflow.
 * It starts from the air that the cell really holds, so rounding does not build up from step to step. */
#ifndef PPM_CONTINUITY_H
#define PPM_CONTINUITY_H

#include "ppm/sweep.h"

/* The fluxes come with their horizontal parts. Each cell's top face holds its target, and the ground how often the
 * column's X sweeps are repeated. */
struct hc_continuity {
    double seconds;
    struct hc_shape shape;
    int closed; /* then the targets are scaled to the air that the column is left with, and none crosses the lid */
};

enum { HC_CONTINUITY_THREADS = 128 };

HC_INLINE double hc_air_left(struct hc_continuity call, HC_GLOBAL const hc_real *state, HC_GLOBAL const hc_real *flux,
                             double repeats, int x, int y, int z)
{
    HC_GLOBAL const hc_real *west = flux + hc_flux_offset(call.shape, HC_X, x, y, z);
    HC_GLOBAL const hc_real *south = flux + hc_flux_offset(call.shape, HC_Y, x, y, z);
    const double outflow =
        repeats * ((double)west[HC_PLANE] - (double)west[0]) + ((double)south[HC_PLANE] - (double)south[0]);
    return (double)state[hc_cell_offset(call.shape, HC_AIR, x, y, z)] - call.seconds * outflow;
}

HC_INLINE void hc_find_vertical_flux(struct hc_continuity call, HC_GLOBAL const hc_real *state, HC_GLOBAL hc_real *flux,
                                     int column)
{
    const int x = column % call.shape.cells[HC_X], y = column / call.shape.cells[HC_X];
    const int layers = call.shape.cells[HC_Z];
    HC_GLOBAL hc_real *faces = flux + hc_flux_offset(call.shape, HC_Z, x, y, 0);
    const double repeats = (double)faces[0];
    double left = 0, wanted = 0;
    for (int z = 0; z < layers && call.closed; z++) {
        left += hc_air_left(call, state, flux, repeats, x, y, z);
        wanted += (double)faces[(z + 1) * HC_PLANE];
    }
    const double scale = call.closed ? left / wanted : 1;
    faces[0] = 0;
    for (int z = 0; z < layers; z++, faces += HC_PLANE) {
        const double excess = hc_air_left(call, state, flux, repeats, x, y, z) - scale * (double)faces[HC_PLANE];
        faces[HC_PLANE] = call.closed && z == layers - 1 ? 0 : (hc_real)((double)faces[0] + excess / call.seconds);
    }
}

#endif
