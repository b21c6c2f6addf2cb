/* The `regions` of a case. */
#ifndef PROCESSES_GAS_CASE_REGIONS_H
#define PROCESSES_GAS_CASE_REGIONS_H

#include "base/keys.h"
#include "processes/gas/case.h"

/* Reads {x: [from, to], y: ..., z: ...}. An axis that is left out keeps its values. */
void hc_read_extent(const struct hc_keys *parent, const char *key, double from[3], double to[3]);

/* Once the case has its names. */
void hc_read_regions(const struct hc_keys *top, struct hc_flow_case *problem);

#endif
