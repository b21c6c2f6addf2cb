/* The inside of a solver, for the code that runs its plan on a device. */
#ifndef MECHANISMS_API_SOLVER_H
#define MECHANISMS_API_SOLVER_H

#include "mechanisms/generate/cache.h"
#include "mechanisms/kernel/cpu.h"

struct hc_reaction_label {
    char *description;
    struct hc_place place;
};

/* What a solver and its clones share. Nothing in it changes once it is made. */
struct hc_solver_core {
    struct hc_plan *plan;
    const struct hc_method *method;
    enum hc_precision precision;
    void *reals; /* the plan's numbers in that precision */
    double first_step, max_steps;

    const struct hc_cpu_kernel *kernel;
    struct hc_generated generated;
    char *kernel_description;

    /* For saying why a cell failed. */
    struct hc_network network;
    char **species_names;
    struct hc_reaction_label *reactions;
};

struct hc_solver {
    struct hc_solver_core *core;
    void *workspace;
    struct hc_postmortem postmortem;
};

/* A call as kernels take it. The offsets of its layouts are 0. */
struct hc_call hc_solver_call(const struct hc_solver *solver, const struct hc_cells *cells, double start,
                              double duration);

/* Why the cell of the solver's postmortem failed, with the species and reactions most to blame. */
void hc_describe_failure(const struct hc_solver *solver, enum hc_cell_status status, double start,
                         struct hc_error *message);

#endif
