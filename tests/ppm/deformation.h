/* LeVeque's (1996) reversing deformation in the unit cube, which undoes itself at t = 1.5. */
#ifndef TESTS_PPM_DEFORMATION_H
#define TESTS_PPM_DEFORMATION_H

#include "tests/ppm/grid.h"

/* Fluxes are the wind's exact integrals over the faces, in cell masses. */
static inline void set_deforming_wind(struct grid *grid)
{
    const int n = grid->options.cells[0];
    double *squared = g_new0(double, n + 1);
    for (int i = 0; i <= n; i++)
        squared[i] = pow(sin(G_PI * (i % n) / n), 2);
    for (int axis = 0; axis < 3; axis++)
        EACH_CELL (at, grid->options.cells) {
            double flux = (axis == HC_X ? 2 : -1) * pow(n, 3) * squared[at[axis]];
            for (int other = 0; other < 3; other++)
                if (other != axis) /* sin 2 pi x is the derivative of sin^2 pi x / pi */
                    flux *= (squared[at[other] + 1] - squared[at[other]]) / G_PI;
            grid_set_flux(grid, axis, at, flux);
        }
    g_free(squared);
}

/* The wind's strength is cos(pi t / 1.5). */
static inline void deform(struct grid *grid, int step, int steps)
{
    grid_step(grid, 1.5 / G_PI * (sin(G_PI * (step + 1) / steps) - sin(G_PI * step / steps)));
}

#endif
