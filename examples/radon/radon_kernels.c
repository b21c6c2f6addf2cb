/* Compiled for each kind of core, for CUDA and for OpenCL. A value of type hc_vec holds several cells. */
#include <hetchem/kernel.h>

#include "radon.h"

/* The source is in mol s-1, and the tracer in mol for each mol of air. */
HC_INLINE void emit(struct radon_step step, struct hc_cell cell)
{
    const hc_vec added = hc_cell_get(cell, step.source) * (hc_real)step.seconds / hc_cell_air(cell);
    hc_cell_set(cell, step.radon, hc_cell_get(cell, step.radon) + added);
}
HC_CELL_KERNEL(radon_emit, struct radon_step, emit)

/* Radon-222 has a half-life of 3.8235 days. */
HC_INLINE void decay(struct radon_step step, struct hc_cell cell)
{
    const hc_real rate = (hc_real)(0.6931471805599453 / (3.8235 * 86400));
    hc_cell_set(cell, step.radon, hc_cell_get(cell, step.radon) * hc_exp(hc_splat(-rate * (hc_real)step.seconds)));
}
HC_CELL_KERNEL(radon_decay, struct radon_step, decay)
