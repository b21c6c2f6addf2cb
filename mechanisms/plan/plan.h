/* The plan: every operation of a Rosenbrock step, in the one order that all executors keep. */
#ifndef MECHANISMS_PLAN_PLAN_H
#define MECHANISMS_PLAN_PLAN_H

#include "mechanisms/plan/bind.h"
#include "mechanisms/plan/network.h"
#include "mechanisms/plan/tables.h"

struct hc_plan {
    struct hc_tables tables;
    GArray *words;   /* int32_t */
    GArray *numbers; /* double */
    char key[65];    /* a digest of the forcing, Jacobian, factorisation and solve: all that a generated kernel holds */
    int64_t operations; /* vector operations in those four, once each */
    int coefficients;   /* how many of the numbers, from the first, they use */
};

/* The part that depends on the equations alone. */
struct hc_plan *hc_plan_algebra(const struct hc_network *network, bool track_fluxes, GError **error);
/* Adds the rate programs. */
bool hc_plan_rates(struct hc_plan *plan, const struct hc_network *network, struct hc_binding *binding,
                   const struct hc_solver_options *options, GError **error);
/* Adds the linear invariants. */
bool hc_plan_invariants(struct hc_plan *plan, const struct hc_network *network, GError **error);
/* All three, and the tolerances. */
struct hc_plan *hc_plan_new(const struct hc_mechanism *mechanism, const struct hc_solver_options *options,
                            GError **error);
/* A copy whose eliminations are in levels, for several threads per cell. It gives the same bits. */
struct hc_plan *hc_plan_for_teams(const struct hc_plan *serial);
void hc_plan_free(struct hc_plan *plan);

static inline int32_t *hc_plan_words(const struct hc_plan *plan)
{
    return (int32_t *)plan->words->data;
}

static inline double *hc_plan_numbers(const struct hc_plan *plan)
{
    return (double *)plan->numbers->data;
}

/* Both return the place of what they append. */
static inline int32_t hc_plan_add_words(struct hc_plan *plan, const int32_t *words, size_t count)
{
    g_array_append_vals(plan->words, words, count);
    return (int32_t)(plan->words->len - count);
}

static inline int32_t hc_plan_add_number(struct hc_plan *plan, double number)
{
    g_array_append_val(plan->numbers, number);
    return (int32_t)plan->numbers->len - 1;
}

#endif
