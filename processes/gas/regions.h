/* The values that a case's regions give to a cell, or to a point in it. */
#ifndef PROCESSES_GAS_REGIONS_H
#define PROCESSES_GAS_REGIONS_H

#include "processes/gas/case.h"

/* The regions as one cell sees them. */
struct hc_painter {
    const struct hc_flow_case *problem;
    double centre[3], spacing[3];
    int samples;              /* along each axis: 1 unless a region cuts the cell */
    double *radii;            /* of each sphere, in the cell's direction */
    double *energy_densities; /* of each region that has an energy; the caller sets them */
};

void hc_painter_init(struct hc_painter *painter, const struct hc_flow_case *problem);
void hc_painter_clear(struct hc_painter *painter);
void hc_painter_move(struct hc_painter *painter, const int cell[3]);

/* From -1/2 to 1/2 across the cell. */
static inline double hc_sample_offset(const struct hc_painter *painter, int sample)
{
    return (sample + 0.5) / painter->samples - 0.5;
}

bool hc_painter_covers(const struct hc_painter *painter, int region, const int sample[3]);
/* Lays the regions that cover a sample over values. */
void hc_paint(const struct hc_painter *painter, const int sample[3], double *values);

#endif
