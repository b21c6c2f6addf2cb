/* A thread takes one column of ppm/continuity.h. */
#include <hetchem/vector/device.h>

#include "ppm/continuity.h"

HC_KERNEL(HC_CONTINUITY_THREADS)
hc_vertical_flux(struct hc_continuity call, HC_GLOBAL const hc_real *state, HC_GLOBAL hc_real *flux)
{
    const int column = hc_group() * HC_CONTINUITY_THREADS + hc_thread();
    if (column < call.shape.cells[HC_X] * call.shape.cells[HC_Y])
        hc_find_vertical_flux(call, state, flux, column);
}
