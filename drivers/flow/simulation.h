/* A run of gas dynamics on this rank's tiles. Every call is collective. */
#ifndef DRIVERS_FLOW_SIMULATION_H
#define DRIVERS_FLOW_SIMULATION_H

#include "codelets/chemistry.h"
#include "codelets/flow/conditions_task.h"
#include "codelets/flow/dynamics.h"
#include "drivers/flow/fields.h"
#include "drivers/session.h"
#include "runtime/sum.h"

struct hc_flow {
    const struct hc_session *session;
    struct hc_flow_case *problem;
    struct hc_solver_options solving; /* has the run's precision */

    /* Made by hc_flow_start: */
    struct hc_tiles *tiles; /* whose states hold the gas's density again, as the air, and then the species */
    struct hc_dynamics dynamics;
    struct hc_advector advector;   /* if there are species */
    struct hc_chemistry chemistry; /* if they react */
    struct hc_conditions conditions;

    double time;
    int64_t steps;
    double fastest;                      /* signal, in cells a unit of time */
    double floors;                       /* on this rank */
    struct hc_sum entered[HC_CONSERVED]; /* through the grid's ends, on this rank, in cell volumes */
};

/* Starts the workers and lays out the initial state. fields may be NULL. */
bool hc_flow_start(struct hc_flow *flow, const struct hc_fields *fields, GError **error);
void hc_flow_stop(struct hc_flow *flow);

/* Takes a pair of steps, which end no later than the stop. */
bool hc_flow_advance(struct hc_flow *flow, double stop, GError **error);

#endif
