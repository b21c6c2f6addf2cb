/* The usual conditions, at which rate constants are shown and judged: moist air at the ground, under an overhead sun.
 * They stand in only for what the mechanism leaves without a value. */
#ifndef MECHANISMS_CHECKS_CONDITIONS_H
#define MECHANISMS_CHECKS_CONDITIONS_H

#include "mechanisms/checks/evaluator.h"

/* Of an input or a fixed species, in the mechanism's units; NaN if the name is not one of the usual ones. */
double hc_usual_value(const struct hc_mechanism *mechanism, const char *name);
/* An evaluator at those conditions. read is that of hc_find_inputs. */
struct hc_evaluator *hc_usual_evaluator(const struct hc_mechanism *mechanism, const GArray *read);
/* Appends "NAME=VALUE" for each of the usual names that rates read. */
void hc_list_conditions(const struct hc_mechanism *mechanism, const GArray *read, GPtrArray *conditions);

#endif
