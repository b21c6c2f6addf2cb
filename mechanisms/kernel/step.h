/* One attempt at a Rosenbrock step in every lane, each with its own clock and step size. */
#ifndef MECHANISMS_KERNEL_STEP_H
#define MECHANISMS_KERNEL_STEP_H

#include "mechanisms/kernel/rates.h"

/* The file that includes this one chooses the executor, by defining these. forcing adds to f. */
HC_STEP_INLINE void forcing(const struct hc_work *w, hc_slots k, hc_slots y, hc_slots f);
HC_STEP_INLINE void factor(const struct hc_work *w, hc_vec shift);
HC_STEP_INLINE void solve(const struct hc_work *w, hc_slots x);
HC_STEP_INLINE void run_program(const struct hc_work *w, struct hc_rate_program program,
                                const struct hc_rate_frame *frame);

/* Where rates read the clock, a longer step could stride over a whole day from a quiet night. */
#define HC_LONGEST_CLOCKED_STEP 900

struct hc_control {
    hcd_vec elapsed;   /* s since the start of the call */
    hc_vec h;          /* the next step, s */
    hc_vec steps;      /* attempts so far */
    hc_vec rejections; /* in a row */
    hc_vec status;     /* HC_RUNNING, or how the cell ended */
};

/* base, or 0 where that is absent, plus the combination's terms times scale. */
HC_STEP_INLINE void combine_terms(const struct hc_work *w, hc_slots result, bool has_base,
                                  HC_GLOBAL const struct hc_combination *combination, hc_vec scale, int count)
{
    const int unknowns = w->tables->unknowns;
    hc_slots base = hc_state(w, combination->base);
    hc_slots terms[HC_MAX_STAGES];
    hc_vec weights[HC_MAX_STAGES];
    HC_UNROLL
    for (int j = 0; j < count; j++) {
        terms[j] = hc_state(w, combination->arrays[j]);
        weights[j] = (hc_real)combination->weights[j] * scale;
    }
    HC_EACH_ITEM (i, unknowns) {
        hc_vec sum = has_base ? HC_SLOT(base, i) : hc_splat(0);
        HC_UNROLL
        for (int j = 0; j < count; j++)
            sum = hc_fma(weights[j], HC_SLOT(terms[j], i), sum);
        HC_SLOT(result, i) = sum;
    }
    hc_team_barrier();
}

/* A count known at compile time keeps the weights in registers and the loop free of branches. */
HC_STEP_INLINE void combine(const struct hc_work *w, hc_slots result, bool has_base,
                            HC_GLOBAL const struct hc_combination *combination, hc_vec scale)
{
    HC_UNROLL
    for (int known = 0; known < HC_MAX_STAGES; known++)
        if (combination->count == known)
            combine_terms(w, result, has_base, combination, scale, known);
}

HC_STEP_INLINE void evaluate_live_rates(const struct hc_work *w, const struct hc_rate_frame *frame)
{
    if (hc_member() == 0)
        run_program(w, w->tables->live, frame);
    hc_team_barrier();
}

/* Sets the rate constants that move within a step, for a time and a solution. */
HC_STEP_INLINE void update_rates(const struct hc_work *w, hcd_vec time, hc_slots y)
{
    const struct hc_rate_frame frame = {0, time, y, false, hcd_splat(0), 0, w->live};
    evaluate_live_rates(w, &frame);
    HC_EACH_ITEM (i, w->tables->live_count)
        HC_SLOT(w->k, w->words[w->tables->live_reactions + i]) = hc_narrow(HC_GLOBAL_SLOT(w->live, i));
    hc_team_barrier();
}

/* df/dt is the forcing with dk/dt in place of k. The difference follows the solution, k(t + d, y + d f) - k(t, y), so
 * it also holds the part of J f that comes from rates that read concentrations, which the Jacobian leaves out. */
HC_STEP_INLINE void find_forcing_slope(const struct hc_work *w, hcd_vec time, hc_vec h)
{
    const hcd_vec later = time + hcd_fma(hcd_abs(time), hcd_splat(1e-12), hc_widen(h) * 1e-6), lead = later - time;
    const struct hc_rate_frame frame = {0, later, w->y, true, lead, 0, w->live_later};
    const hcd_vec per_second = 1 / lead;
    evaluate_live_rates(w, &frame);
    HC_EACH_ITEM (i, w->tables->live_count)
        HC_SLOT(w->k_slope, w->words[w->tables->live_reactions + i]) =
            hc_narrow((HC_GLOBAL_SLOT(w->live_later, i) - HC_GLOBAL_SLOT(w->live, i)) * per_second);
    HC_EACH_ITEM (i, w->tables->unknowns)
        HC_SLOT(w->f_slope, i) = hc_splat(0);
    hc_team_barrier();
    forcing(w, w->k_slope, w->y, w->f_slope);
}

/* Leaves a stage's right-hand side, less its term in df/dt, in its array. */
HC_STEP_INLINE void hc_stage_forcing(const struct hc_work *w, int index, hcd_vec time, hc_vec h)
{
    HC_GLOBAL const struct hc_stage *stage = &w->method->stage[index];
    hc_slots y = hc_state(w, index ? HC_STATE_STAGE_Y : HC_STATE_Y);
    if (index && stage->new_forcing)
        combine(w, y, true, &stage->state, hc_splat(1));
    combine(w, hc_state(w, stage->array), false, &stage->carried, 1 / h);
    if (!stage->new_forcing)
        return;
    if (w->tables->live_count)
        update_rates(w, hcd_fma(hcd_splat(stage->alpha), hc_widen(h), time), y);
    forcing(w, w->k, y, hc_state(w, stage->array));
    if (w->tables->live_count && index == 0)
        find_forcing_slope(w, time, h);
}

HC_STEP_INLINE void hc_stage_factor(const struct hc_work *w, hc_vec h)
{
    factor(w, 1 / (h * (hc_real)w->method->diagonal));
}

HC_STEP_INLINE void hc_stage_solve(const struct hc_work *w, int index, hc_vec h)
{
    HC_GLOBAL const struct hc_stage *stage = &w->method->stage[index];
    hc_slots x = hc_state(w, stage->array);
    if (w->tables->live_count && stage->gamma != 0) {
        const hc_vec weight = h * (hc_real)stage->gamma;
        HC_EACH_ITEM (i, w->tables->unknowns)
            HC_SLOT(x, i) = hc_fma(weight, HC_SLOT(w->f_slope, i), HC_SLOT(x, i));
        hc_team_barrier();
    }
    solve(w, x);
}

/* A Rosenbrock step can carry a runaway such as y' = y^2 across its pole, and land far below zero with no error in its
 * estimate. A species that really changes sign does so in a few shorter steps. */
HC_STEP_INLINE hc_mask plunges(hc_vec before, hc_vec after, hc_real atol)
{
    return hc_greater(before, hc_splat(0)) &
           hc_less(hc_fma(hc_splat(HC_R(0.01)), before, after), hc_splat(HC_R(-1e6) * atol));
}

/* Leaves the new solution in the stage's y, and each species' error over its tolerance in the first stage's array.
 * Returns the sum of the squares of those that this thread found. */
HC_STEP_INLINE hc_vec finish_stages(const struct hc_work *w, int count)
{
    const ptrdiff_t species = w->tables->species, unknowns = w->tables->unknowns;
    HC_GLOBAL const hc_real *rtol = w->reals + w->tables->rtol, *atol = w->reals + w->tables->atol;
    HC_GLOBAL const struct hc_combination *solution = &w->method->solution;
    hc_slots y = w->y, base = hc_state(w, solution->base), new_y = hc_state(w, HC_STATE_STAGE_Y);
    hc_slots ratios = hc_state(w, HC_STATE_STAGES), terms[HC_MAX_STAGES];
    hc_vec m[HC_MAX_STAGES], e[HC_MAX_STAGES], squares = hc_splat(0);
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
        if (i < species) {
            const hc_vec size = hc_max(hc_abs(HC_SLOT(y, i)), hc_abs(value));
            error = hc_select(plunges(HC_SLOT(y, i), value, atol[i]), size, error);
            const hc_vec nan_if_infinite = hc_fma(hc_splat(0), size, error);
            const hc_vec ratio = nan_if_infinite / hc_fma(hc_splat(rtol[i]), size, hc_splat(atol[i]));
            HC_SLOT(ratios, i) = ratio;
            squares = hc_fma(ratio, ratio, squares);
            /* Values this far below the tolerance would decay into subnormals, which are slow. */
            value = hc_zero_below(value, hc_splat(atol[i] * (HC_EPSILON * HC_EPSILON)));
        }
        HC_SLOT(new_y, i) = value;
    }
    hc_team_barrier();
    return squares;
}

/* The root mean square of the species' errors over their tolerances; NaN if the new solution is not finite. */
HC_STEP_INLINE hc_vec hc_estimate_error(const struct hc_work *w)
{
    hc_vec squares = hc_splat(0);
    HC_UNROLL
    for (int known = 1; known <= HC_MAX_STAGES; known++)
        if (w->method->solution.count == known)
            squares = finish_stages(w, known);
#if HC_TEAM > 1
    /* Each member adds them all up, in the order that one thread alone does. */
    hc_slots ratios = hc_state(w, HC_STATE_STAGES);
    squares = 0;
    for (int i = 0; i < w->tables->species; i++)
        squares = hc_fma(HC_SLOT(ratios, i), HC_SLOT(ratios, i), squares);
#endif
    return hc_sqrt(squares / (hc_real)w->tables->species);
}

HC_STEP_INLINE hc_vec time_left(const struct hc_work *w, const struct hc_control *control)
{
    return hc_narrow(w->call->duration - control->elapsed);
}

/* The step that each lane attempts next. */
HC_STEP_INLINE hc_vec hc_next_step(const struct hc_work *w, const struct hc_control *control)
{
    const hc_vec left = time_left(w, control);
    hc_vec h = w->tables->live_reads_time ? hc_min(control->h, hc_splat(HC_LONGEST_CLOCKED_STEP)) : control->h;
    if (w->method->controller.evens_end)
        h = hc_select(hc_less(h, left), hc_min(h, left / 2), h);
    return hc_select(hc_equal(control->status, hc_splat(HC_RUNNING)), hc_min(h, left), hc_splat(1));
}

/* Every controller cuts h tenfold from the third rejection in a row. */
HC_STEP_INLINE hc_vec proposed_step(const struct hc_work *w, const struct hc_control *control, hc_vec h, hc_vec error)
{
    HC_GLOBAL const struct hc_controller *c = &w->method->controller;
    const hc_vec ideal = (hc_real)c->safety * hc_exp(hc_log(error) * (-(hc_real)c->gain / (hc_real)w->method->order));
    const hc_vec most = hc_select(hc_equal(control->rejections, hc_splat(0)), hc_splat((hc_real)c->most),
                                  hc_splat((hc_real)c->most_after_rejection));
    const hc_vec growth = hc_min(hc_max(ideal, hc_splat((hc_real)c->least)), most);
    hc_mask lost = hc_greater(control->rejections, hc_splat(1));
    if (c->cuts_at_start)
        lost = lost | hc_equal(control->rejections, control->steps);
    return h * hc_select(~hc_less_equal(error, hc_splat(1)) & lost, hc_splat(HC_R(0.1)), growth);
}

/* Accepts or rejects the attempt in each running lane, chooses its next step, and notes the lanes that end. */
HC_STEP_INLINE void hc_conclude_step(const struct hc_work *w, struct hc_control *control, hc_vec h, hc_vec error)
{
    const hc_vec zero = hc_splat(0);
    const hc_mask running = hc_equal(control->status, hc_splat(HC_RUNNING));
    const hc_mask accepted = running & hc_less_equal(error, hc_splat(1));
    const hc_mask arrived = accepted & hc_greater_equal(h, time_left(w, control));
    const int unknowns = w->tables->unknowns;
    hc_slots y = w->y, new_y = hc_state(w, HC_STATE_STAGE_Y);
    HC_EACH_ITEM (i, unknowns)
        HC_SLOT(y, i) = hc_select(accepted, HC_SLOT(new_y, i), HC_SLOT(y, i));
    hc_team_barrier();

    /* A last step cut short says little about the step that the next call can start with. */
    const hc_vec proposed = proposed_step(w, control, h, error);
    control->h = hc_select(running, hc_select(arrived, hc_max(proposed, control->h), proposed), control->h);
    control->elapsed += hc_widen(hc_select(accepted, h, zero));
    control->steps += hc_select(running, hc_splat(1), zero);
    control->rejections = hc_select(accepted, zero, control->rejections + 1);

    const hc_vec shortest = hc_fma(hc_narrow(control->elapsed), hc_splat(HC_R(1e-15)), hc_splat(HC_R(1e-20)));
    const hc_mask exhausted = hc_greater_equal(control->steps, hc_splat((hc_real)w->call->max_steps));
    hc_vec status = hc_select(running & exhausted, hc_splat(HC_TOO_MANY_STEPS), control->status);
    status = hc_select(running & ~accepted & hc_less(control->h, shortest), hc_splat(HC_STEP_TOO_SMALL), status);
    control->status = hc_select(arrived, hc_splat(HC_SOLVED), status);
}

/* Computes every stage of a step of size h, and returns its error. */
HC_STEP_INLINE hc_vec hc_attempt_step(const struct hc_work *w, const struct hc_control *control, hc_vec h)
{
    for (int index = 0; index < w->method->stages; index++) {
        hc_stage_forcing(w, index, w->call->start + control->elapsed, h);
        if (index == 0)
            hc_stage_factor(w, h);
        hc_stage_solve(w, index, h);
    }
    return hc_estimate_error(w);
}

HC_STEP_INLINE void hc_step(const struct hc_work *w, struct hc_control *control)
{
    const hc_vec h = hc_next_step(w, control);
    hc_conclude_step(w, control, h, hc_attempt_step(w, control, h));
}

#endif
