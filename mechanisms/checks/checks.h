/* Looks for what is probably wrong with a mechanism that loads (docs/box.md). */
#ifndef MECHANISMS_CHECKS_CHECKS_H
#define MECHANISMS_CHECKS_CHECKS_H

#include "mechanisms/model/mechanism.h"

/* Appends a message, "file:line: what is wrong", for each finding. missing holds the struct hc_target of each name
 * that rates read and nothing supplies. */
void hc_check_mechanism(const struct hc_mechanism *mechanism, const GArray *missing, GPtrArray *findings);

#endif
