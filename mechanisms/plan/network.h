/* The reactions as the integrator sees them: which unknowns multiply each rate constant, and which it changes. */
#ifndef MECHANISMS_PLAN_NETWORK_H
#define MECHANISMS_PLAN_NETWORK_H

#include "mechanisms/model/mechanism.h"

struct hc_network_reaction {
    GArray *factors; /* int: state indexes in rising order, each repeated for its whole power */
    GArray *changes; /* struct hc_term: a state index and its net coefficient, which is not 0 */
    double scale;    /* the kernels hold the rate constant times this power of two */
};

struct hc_network {
    int species, count;
    struct hc_network_reaction *reactions;
};

/* Refuses what is too large to plan. */
bool hc_network_check(const struct hc_mechanism *mechanism, GError **error);
struct hc_network hc_network_of(const struct hc_mechanism *mechanism);
void hc_network_clear(struct hc_network *network);

#endif
