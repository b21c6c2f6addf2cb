/* A case's air, wind and city on a grid. Every value depends on the cell's place in the grid alone, and comes from the
 * vector primitive's functions, so it has the same bits on every rank and machine. */
#ifndef DRIVERS_RUN_ATMOSPHERE_H
#define DRIVERS_RUN_ATMOSPHERE_H

#include "drivers/run/case.h"

struct hc_layer {
    double temperature, pressure; /* K and Pa */
    double air;                   /* mol m-2 */
    double density;               /* molecule cm-3 */
    double water;                 /* mol mol-1 */
    double wind[2];               /* m s-1, without the meander and the overturning */
};

struct hc_atmosphere {
    const struct hc_case *setting;
    int cells[3];
    double spacing[3];
    struct hc_layer *layers;
    double *swing, *roll; /* at each x face: the streamlines' shift north, and the overturning's streamfunction */
};

void hc_atmosphere_init(struct hc_atmosphere *atmosphere, const struct hc_case *setting, const int cells[3]);
void hc_atmosphere_clear(struct hc_atmosphere *atmosphere);

/* The mol s-1 of air through the low face of a cell. They sum to 0 over any cell, but for rounding. */
double hc_atmosphere_flux(const struct hc_atmosphere *atmosphere, int axis, const int at[3]);
/* The cell's share of the city's emissions. The shares sum to 1 on any grid. */
double hc_atmosphere_source(const struct hc_atmosphere *atmosphere, const int at[3]);
/* The cell's mean of the morning's pollution, which is 1 on the ground at the city's centre. */
double hc_atmosphere_dome(const struct hc_atmosphere *atmosphere, const int at[3]);

/* molecule cm-3 on the ground. */
double hc_case_ground_density(const struct hc_case *setting);

#endif
