/* What a flow reports when it ends. */
#ifndef DRIVERS_FLOW_SUMMARY_H
#define DRIVERS_FLOW_SUMMARY_H

#include "drivers/flow/survey.h"

struct hc_flow_log {
    double *initial_totals;
    GArray *interface;   /* struct hc_interface, for an implosion */
    double step_seconds; /* on the clock, without set-up and output */
};

/* Collective. Prints the summary unless --quiet, and writes --report. */
bool hc_flow_summarise(struct hc_flow *flow, const struct hc_flow_log *log, GError **error);

#endif
