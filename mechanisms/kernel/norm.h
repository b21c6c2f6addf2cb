/* Forms a step's new solution, and judges its error. docs/solver.md gives the rules and how they were checked. */
#ifndef MECHANISMS_KERNEL_NORM_H
#define MECHANISMS_KERNEL_NORM_H

#include "mechanisms/kernel/algebra.h"

/* The cell's own atol is this share of its turnover. The floor keeps atol eps^2 a normal number. */
#define HC_ATOL_SHARE HC_R(1e-12)
#define HC_LEAST_ATOL HC_R(HC_PRECISION == 32 ? 1e-24 : 1e-50)

/* An error that decays at the rate r, with the time t still to go, is divided by 1 + HC_DISCOUNT r t. */
#define HC_DISCOUNT HC_R(0.15)
#define HC_MOST_DISCOUNT 25

/* A species is stiff in a step that would leave less than this share of an error in it. If it holds more than
 * HC_BULK_SHARE of the turnover, it may lose at most HC_MOST_LOSS of itself in the step. */
#define HC_STIFF_SHARE HC_R(0.2)
#define HC_BULK_SHARE HC_R(1e-4)
#define HC_MOST_LOSS HC_R(0.3)

/* Once the stages are used up, their first array holds the error, and then each error over its tolerance. The second
 * holds the error once more, to be solved for. */
enum { HC_STATE_ERROR = HC_STATE_STAGES, HC_STATE_DAMPED_ERROR };

/* How much of a species would react in a call of so many such steps. */
HC_STEP_INLINE hc_vec turnover_of(hc_vec before, hc_vec after, hc_vec steps)
{
    return hc_min(hc_abs(after - before) * steps, hc_max(hc_abs(before), hc_abs(after)));
}

/* Leaves the new solution in the stage's y, and its error in both arrays for that. Returns the largest turnover among
 * the species that this thread took. */
HC_STEP_INLINE hc_vec finish_stages(const struct hc_work *w, int count, hc_vec steps)
{
    const ptrdiff_t species = w->tables->species, unknowns = w->tables->unknowns;
    HC_GLOBAL const struct hc_combination *solution = &w->method->solution;
    hc_slots y = w->y, base = hc_state(w, solution->base), new_y = hc_state(w, HC_STATE_STAGE_Y);
    hc_slots errors = hc_state(w, HC_STATE_ERROR), damped = hc_state(w, HC_STATE_DAMPED_ERROR), terms[HC_MAX_STAGES];
    hc_vec m[HC_MAX_STAGES], e[HC_MAX_STAGES], turnover = hc_splat(0);
    HC_UNROLL
    for (int j = 0; j < count; j++) {
        terms[j] = hc_state(w, solution->arrays[j]);
        m[j] = hc_splat((hc_real)solution->weights[j]);
        e[j] = hc_splat((hc_real)w->method->error_weights[j]);
    }
    HC_EACH_ITEM (i, unknowns) {
        hc_vec value = HC_SLOT(base, i), error = hc_splat(0);
        HC_UNROLL
        for (int j = 0; j < count; j++) {
            value = hc_fma(m[j], HC_SLOT(terms[j], i), value);
            error = hc_fma(e[j], HC_SLOT(terms[j], i), error);
        }
        if (i < species)
            turnover = hc_max(turnover_of(HC_SLOT(y, i), value, steps), turnover);
        HC_SLOT(new_y, i) = value;
        HC_SLOT(errors, i) = error;
        HC_SLOT(damped, i) = error;
    }
    hc_team_barrier();
    return turnover;
}

/* What the species of a step are judged by. */
struct hc_judgement {
    hc_vec turnover, atol; /* the cell's */
    hc_vec steps;          /* of this size in the call */
    hc_vec shift;          /* the matrix that was factored is shift - J */
    hc_vec weight;         /* HC_DISCOUNT shift t, for the time t that is left after the step */
};

/* A species that appears in this step is judged against what the whole call would make of it. A source that starts
 * abruptly could not be passed otherwise, in a cell where nothing else reacts. */
HC_STEP_INLINE hc_vec own_atol(const struct hc_judgement *judgement, hc_vec before, hc_vec size)
{
    const hc_vec made = hc_select(hc_equal(before, hc_splat(0)), size, hc_splat(0));
    return hc_max(made * (judgement->steps * HC_ATOL_SHARE), judgement->atol);
}

/* An error that decays at the rate r keeps shift / (shift + r) of itself in a solve, which gives r. The pivot tells
 * what the species alone would keep, and the solved error what the whole system does. Only the slower of the two can be
 * trusted: each member of a fast cycle is short-lived, yet an error in their sum stays. */
HC_STEP_INLINE hc_vec discounted(const struct hc_judgement *judgement, hc_vec ratio, hc_vec solved, hc_vec own_share)
{
    const hc_vec whole = hc_max(ratio, hc_splat(HC_R(1e-9)));
    const hc_vec kept = hc_min(hc_max(solved * judgement->shift, own_share * whole), whole);
    const hc_vec share =
        hc_max(kept / hc_fma(whole - kept, judgement->weight, kept), hc_splat(1 / HC_R(HC_MOST_DISCOUNT)));
    return hc_select(hc_greater(judgement->weight, hc_splat(0)), ratio * share, ratio);
}

/* A step far longer than a species' lifetime takes it to its balance with no error in the estimate, but shares it
 * among competing reactions as if their rates had not changed on the way. So a large loss counts as an error, which
 * grows with the cube of the step as a true one would. loss is over the species' tolerance, times rtol. */
HC_STEP_INLINE hc_vec unresolved_loss(const struct hc_judgement *judgement, hc_vec fall, hc_vec loss, hc_vec own_share)
{
    const hc_vec excess =
        hc_select(hc_less(own_share, hc_splat(HC_STIFF_SHARE)) & hc_greater(fall, judgement->turnover * HC_BULK_SHARE),
                  loss * (1 / HC_MOST_LOSS), hc_splat(0));
    return excess * excess * excess;
}

/* A negative pivot shows a species that multiplies itself faster than the step can follow. The method then damps it, or
 * carries it across a pole such as that of y' = y^2, with little error in the estimate. A species at a stable balance
 * can have such a pivot too, but hardly changes. */
HC_STEP_INLINE hc_mask runs_away(hc_vec inverse_pivot, hc_vec before, hc_vec after, hc_vec size)
{
    return hc_less(inverse_pivot, hc_splat(0)) & hc_greater_equal(before, hc_splat(0)) &
           hc_greater(hc_abs(after - before), size * HC_MOST_LOSS);
}

/* The sum of the squares of the ratios, which is NaN if any is, and the largest. */
struct hc_ratios {
    hc_vec squares, largest;
};

HC_STEP_INLINE void add_ratio(struct hc_ratios *ratios, hc_vec ratio)
{
    ratios->squares = hc_fma(ratio, ratio, ratios->squares);
    ratios->largest = hc_max(ratio, ratios->largest);
}

/* Replaces each error by its ratio to the tolerance. Returns the totals of those that this thread took. */
HC_STEP_INLINE struct hc_ratios judge_species(const struct hc_work *w, const struct hc_judgement *judgement, int norm)
{
    const struct hc_tables *tables = w->tables;
    HC_GLOBAL const hc_real *rtol = w->reals + tables->rtol;
    HC_GLOBAL const hc_real *least_atol = w->reals + tables->least_atol, *most_atol = w->reals + tables->most_atol;
    HC_GLOBAL const int32_t *pivots = w->pivots;
    hc_slots y = w->y, new_y = hc_state(w, HC_STATE_STAGE_Y), lu = w->lu;
    hc_slots errors = hc_state(w, HC_STATE_ERROR), damped = hc_state(w, HC_STATE_DAMPED_ERROR);
    const ptrdiff_t species = tables->species;
    struct hc_ratios ratios = {hc_splat(0), hc_splat(0)};
    HC_EACH_ITEM (i, species) {
        const hc_vec before = HC_SLOT(y, i), after = HC_SLOT(new_y, i), size = hc_max(hc_abs(before), hc_abs(after));
        const hc_vec atol =
            hc_min(hc_max(own_atol(judgement, before, size), hc_splat(least_atol[i])), hc_splat(most_atol[i]));
        const hc_vec tolerance = hc_fma(hc_splat(rtol[i]), size, atol), inverse_pivot = HC_SLOT(lu, pivots[i]);
        const hc_vec error = hc_fma(hc_splat(0), size, hc_abs(HC_SLOT(errors, i))); /* NaN if size is not finite */
        hc_vec ratio;
        if (norm == HC_NORM_RMS) {
            ratio = error / tolerance;
        } else {
            const hc_vec scale = 1 / tolerance, own_share = hc_abs(inverse_pivot * judgement->shift);
            ratio = hc_max(unresolved_loss(judgement, before - after, (before - after) * scale * rtol[i], own_share),
                           discounted(judgement, error * scale, hc_abs(HC_SLOT(damped, i)) * scale, own_share));
        }
        ratio = hc_select(runs_away(inverse_pivot, before, after, size), ratio + HC_R(1e6), ratio);
        HC_SLOT(errors, i) = ratio;
        add_ratio(&ratios, ratio);
        /* Values this far below the tolerance would decay into subnormals, which are slow. */
        HC_SLOT(new_y, i) = hc_zero_below(after, atol * (HC_EPSILON * HC_EPSILON));
    }
    hc_team_barrier();
    return ratios;
}

/* The norm of the errors over their tolerances, for a step of h with time_left to go before it. It is NaN if the new
 * solution is not finite. A step that passes raises *most_turnover, so that atol does not fade with a pulse's tail. */
HC_STEP_INLINE hc_vec hc_estimate_error(const struct hc_work *w, hc_vec h, hc_vec time_left, hc_vec *most_turnover)
{
    const hc_vec steps = hc_min((hc_real)w->call->duration / h, hc_splat(HC_R(1e30)));
    struct hc_judgement judgement = {hc_splat(0), hc_splat(0), steps, 1 / (h * (hc_real)w->method->diagonal),
                                     hc_splat(0)};
    HC_UNROLL
    for (int known = 1; known <= HC_MAX_STAGES; known++)
        if (w->method->solution.count == known)
            judgement.turnover = finish_stages(w, known, steps);
#if HC_TEAM > 1
    for (int i = 0; i < w->tables->species; i++)
        judgement.turnover =
            hc_max(turnover_of(HC_SLOT(w->y, i), HC_SLOT(hc_state(w, HC_STATE_STAGE_Y), i), steps), judgement.turnover);
    hc_team_barrier();
#endif
    const hc_vec most = hc_max(judgement.turnover, *most_turnover);
    judgement.atol = hc_max(most * HC_ATOL_SHARE, hc_splat(HC_LEAST_ATOL));
    judgement.weight = hc_min((time_left - h) * judgement.shift * HC_DISCOUNT, hc_splat(HC_R(1e20)));

    const bool rms = w->method->norm == HC_NORM_RMS;
    if (!rms && hc_any(hc_greater(judgement.weight, hc_splat(0))))
        solve(w, hc_state(w, HC_STATE_DAMPED_ERROR));
    struct hc_ratios ratios =
        rms ? judge_species(w, &judgement, HC_NORM_RMS) : judge_species(w, &judgement, HC_NORM_MAX);
#if HC_TEAM > 1
    /* Each member adds them all up, in the order that one thread alone does. */
    ratios.squares = 0;
    for (int i = 0; i < w->tables->species; i++)
        add_ratio(&ratios, HC_SLOT(hc_state(w, HC_STATE_ERROR), i));
#endif
    const hc_vec norm = rms ? hc_sqrt(ratios.squares / (hc_real)(w->tables->species ? w->tables->species : 1))
                            : hc_fma(hc_splat(0), ratios.squares, ratios.largest);
    *most_turnover = hc_select(hc_less_equal(norm, hc_splat(1)), most, *most_turnover);
    return norm;
}

#endif
