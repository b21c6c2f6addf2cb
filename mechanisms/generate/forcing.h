/* The generated function that adds each reaction's rate to its species. */
#ifndef MECHANISMS_GENERATE_FORCING_H
#define MECHANISMS_GENERATE_FORCING_H

#include "mechanisms/generate/blocks.h"

void hc_write_forcing(struct hc_generator *g);

#endif
