/* The `regions` of a case. */
#ifndef DRIVERS_FLOW_CASE_REGIONS_H
#define DRIVERS_FLOW_CASE_REGIONS_H

#include "base/keys.h"
#include "drivers/flow/case.h"

/* Reads {x: [from, to], y: ..., z: ...}. An axis that is left out keeps its values. */
void hc_read_extent(const struct hc_keys *parent, const char *key, double from[3], double to[3]);

/* Once the case has its names. */
void hc_read_regions(const struct hc_keys *top, struct hc_flow_case *problem);

#endif
