/* A tile of rough gas, swept with no runtime. */
#ifndef TESTS_PPM_GAS_TILE_H
#define TESTS_PPM_GAS_TILE_H

#include <glib.h>

#include "ppm/gas/gas.h"

/* The state, the mass fluxes and every report after a pair of steps, to be freed. The seed's lowest bit is the
 * precision, and the next one the fluids; the first four seeds are small. */
GBytes *swept_gas(const struct hc_gas_kernels *kernels, guint32 seed);

#endif
