/* The values of a mechanism's expressions at its initial state and start time, without a solver. */
#ifndef MECHANISMS_CHECKS_EVALUATOR_H
#define MECHANISMS_CHECKS_EVALUATOR_H

#include "mechanisms/model/mechanism.h"

struct hc_evaluator;

struct hc_evaluator *hc_evaluator_new(const struct hc_mechanism *mechanism);
void hc_evaluator_free(struct hc_evaluator *evaluator);
/* Overrides the value of a species or an input, before anything is evaluated. */
void hc_evaluator_give(struct hc_evaluator *evaluator, struct hc_target target, double value);
/* Returns false, and NaN as the value, if the node is HC_NO_NODE or reads something that has no value. */
bool hc_evaluator_value(struct hc_evaluator *evaluator, hc_node node, double *value);

#endif
