/* Measurements of the whole grid, with exact sums. All are collective, between pairs of steps. */
#ifndef DRIVERS_FLOW_SURVEY_H
#define DRIVERS_FLOW_SURVEY_H

#include "drivers/flow/simulation.h"

/* After the conserved fields come fluid 1's mass, and then density times each species. */
enum { HC_TOTAL_FLUID = HC_CONSERVED, HC_TOTAL_SPECIES };

/* Those sums over the cells, to be freed. */
double *hc_flow_totals(const struct hc_flow *flow);

/* Of fluid 1 around the lowest corner, where the grid is one octant. */
struct hc_interface {
    double time;
    double radius; /* of the sphere with its volume */
    double width;  /* the integral of f (1 - f) over the radius, with f averaged over shells one cell thick */
};

struct hc_interface hc_flow_interface(const struct hc_flow *flow);

#endif
