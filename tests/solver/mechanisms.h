/* Mechanisms and cells for the solver's tests, built straight on the model. */
#ifndef TESTS_SOLVER_MECHANISMS_H
#define TESTS_SOLVER_MECHANISMS_H

#include <hetchem/solver.h>

#include "mechanisms/model/mechanism.h"

/* With species A, B, C and so on. */
struct hc_mechanism *new_mechanism(int species);
/* Each letter is a molecule: add_reaction(m, "AAB", "C", k) is 2 A + B = C. */
void add_reaction(struct hc_mechanism *mechanism, const char *reactants, const char *products, hc_node rate_constant);
hc_node input_named(struct hc_mechanism *mechanism, const char *name);
/* 0 until start + per_kelvin TEMP on the clock, and then the value. */
hc_node switch_at(struct hc_mechanism *mechanism, double start, double per_kelvin, double value);
struct hc_mechanism *finished(struct hc_mechanism *mechanism);

/* A stiff mechanism in which every reaction keeps the sum of (i + 1) y[i]. Its rates read the input TEMP; if live, some
 * also read the clock or a concentration. */
struct hc_mechanism *random_mechanism(guint32 seed, bool live);

struct hc_solver *new_solver(const struct hc_mechanism *mechanism, struct hc_solver_options options);

/* Cells of a random mechanism. Each row holds the concentrations, then TEMP, then the step size. */
struct batch {
    int species, width;
    size_t bytes;
    double *rows;
    struct hc_cells cells;
};

extern const char *const batch_inputs[1];
struct batch random_batch(const struct hc_mechanism *mechanism, int count, guint32 seed);

#endif
