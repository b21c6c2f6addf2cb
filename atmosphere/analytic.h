/* A box of air, with its wind and city, from formulas. Every value depends on the cell's place in the grid alone, and
 * comes from the vector primitive's functions, so it has the same bits on every rank and machine. */
#ifndef ATMOSPHERE_ANALYTIC_H
#define ATMOSPHERE_ANALYTIC_H

struct hc_analytic_settings {
    int cells[3];
    double size[3];  /* m; x runs east and y north */
    double place[2]; /* the middle's latitude and longitude */
    struct {
        double temperature, lapse_rate; /* K on the ground, and K m-1 */
        double pressure;                /* Pa on the ground */
        double water, water_height;     /* mol mol-1 on the ground, and the m over which it falls by e */
    } air;
    struct {
        double speed[2], heading[2]; /* on the ground and at the top: m s-1, and degrees to the left of east */
        double meander, wavelength;  /* the streamlines swing north and south: m each way, and m from crest to crest */
        double updraft;              /* m s-1 at half height over the city; the air sinks half a wavelength away */
    } wind;
    struct {
        double centre[2], radius; /* m; with weather, only the radius counts */
        double source_depth;      /* m: emissions are spread below this height, for want of vertical mixing */
        double dome_depth;        /* m: the morning's pollution lies below this height */
    } city;
};

struct hc_layer {
    double temperature, pressure; /* K and Pa */
    double air;                   /* mol m-2 */
    double density;               /* molecule cm-3 */
    double water;                 /* mol mol-1 */
    double wind[2];               /* m s-1, without the meander and the overturning */
};

struct hc_analytic {
    const struct hc_analytic_settings *setting;
    int cells[3];
    double spacing[3];
    struct hc_layer *layers;
    double *swing, *roll; /* at each x face: the streamlines' shift north, and the overturning's streamfunction */
};

void hc_analytic_init(struct hc_analytic *atmosphere, const struct hc_analytic_settings *setting, const int cells[3]);
void hc_analytic_clear(struct hc_analytic *atmosphere);

/* The mol s-1 of air through the low face of a cell. They sum to 0 over any cell, but for rounding. */
double hc_analytic_flux(const struct hc_analytic *atmosphere, int axis, const int at[3]);
/* The cell's share of the city's emissions. The shares sum to 1 on any grid. */
double hc_analytic_source(const struct hc_analytic *atmosphere, const int at[3]);
/* The cell's mean of the morning's pollution, which is 1 on the ground at the city's centre. */
double hc_analytic_dome(const struct hc_analytic *atmosphere, const int at[3]);

/* molecule cm-3 on the ground. */
double hc_analytic_ground_density(const struct hc_analytic_settings *setting);

#endif
