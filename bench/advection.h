/* The speed of tracer transport on one core. */
#ifndef BENCH_ADVECTION_H
#define BENCH_ADVECTION_H

#include <hetchem/isa.h>

/* The best rate of cells x tracers x sweeps a second, over about a second, on a periodic n x n x n tile whose halos
 * are packed before every sweep. 0 if there is not the memory. */
double hc_bench_advection(enum hc_isa isa, enum hc_precision precision, int n, int tracers);

#endif
