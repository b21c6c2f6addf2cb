/* The least change to the winds of a whole globe that leaves each column with the air that it should have. */
#ifndef ATMOSPHERE_POTENTIAL_H
#define ATMOSPHERE_POTENTIAL_H

#include "atmosphere/map.h"

/* Takes the mol s-1 that each column loses in excess, [y][x], and leaves there the potential whose flow returns it.
 * What the whole globe loses cannot be returned, and is ignored. */
void hc_potential_solve(const struct hc_map *map, double *values);

/* The mol s-1 through a column's low face along an axis, whose index there may be one past the last. */
double hc_potential_flow(const struct hc_map *map, const double *potential, int axis, int x, int y);

#endif
