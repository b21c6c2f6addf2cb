/* A species' largest sources and sinks. */
#ifndef BOX_BUDGET_H
#define BOX_BUDGET_H

#include <stdio.h>

#include <hetchem/mechanism.h>

/* fluxes holds each reaction's rate integrated over the run; span describes that run, as in "600 s". */
void hc_budget_print(FILE *stream, const struct hc_mechanism *mechanism, int species, const double *fluxes,
                     const char *span);

#endif
