/* Initial values from a netCDF file: variables (z, y, x), or the last record of (time, z, y, x), named as in the
 * output. */
#ifndef DRIVERS_FLOW_FIELDS_H
#define DRIVERS_FLOW_FIELDS_H

#include "drivers/flow/case.h"
#include "runtime/tiling.h"

struct hc_fields;

/* Opens the case's file. Gives the case the file's cells if it has none, and else refuses any others. */
struct hc_fields *hc_fields_open(struct hc_flow_case *problem, GError **error);
void hc_fields_close(struct hc_fields *fields);

/* Overwrites, in values[z][y][x][value], those that the file has. A fill value is read as NaN. */
bool hc_fields_read(const struct hc_fields *fields, struct hc_box box, double *values, GError **error);

#endif
