/* The task around codelets/flow/conditions.h. */
#ifndef CODELETS_FLOW_CONDITIONS_TASK_H
#define CODELETS_FLOW_CONDITIONS_TASK_H

#include "codelets/flow/conditions.h"

struct hc_dynamics;

struct hc_conditions_kernels {
    void (*find)(const struct hc_conditions *conditions, const void *gas, void *species, size_t briquettes);
};

/* For every tile. */
void hc_conditions_submit(const struct hc_dynamics *dynamics, struct hc_conditions conditions);

#endif
