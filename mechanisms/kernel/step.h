/* One attempt at a Rosenbrock step in every lane, each with its own clock and step size. */
#ifndef MECHANISMS_KERNEL_STEP_H
#define MECHANISMS_KERNEL_STEP_H

#include "mechanisms/kernel/rates.h"

/* The file that includes this one chooses the executor, by defining these. */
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

HC_STEP_INLINE hc_slots stage(const struct hc_work *w, int index)
{
    return &HC_SLOT(w->stages, index * w->tables->unknowns);
}

/* A weight for each of the first count stages: its coefficient times scale. */
struct weights {
    hc_vec of[HC_MAX_STAGES];
    unsigned used; /* a bit for each coefficient that is not 0 */
};

HC_STEP_INLINE struct weights weights_of(HC_GLOBAL const double *coefficients, int count, hc_vec scale)
{
    struct weights weights;
    weights.used = 0;
    HC_UNROLL
    for (int j = 0; j < HC_MAX_STAGES; j++) {
        weights.of[j] = (hc_real)coefficients[j] * scale;
        weights.used |= (unsigned)(j < count && coefficients[j] != 0) << j;
    }
    return weights;
}

/* sum plus the weighted stages of one unknown. */
HC_STEP_INLINE hc_vec add_stages(hc_vec sum, const struct weights *weights, hc_slots stages, int unknowns, int i)
{
    HC_UNROLL
    for (int j = 0; j < HC_MAX_STAGES; j++)
        if (weights->used >> j & 1)
            sum = hc_fma(weights->of[j], HC_SLOT(stages, j * unknowns + i), sum);
    return sum;
}

HC_STEP_INLINE void combine(const struct hc_work *w, hc_slots result, hc_slots base, struct weights weights)
{
    const int unknowns = w->tables->unknowns;
    hc_slots stages = w->stages;
    HC_EACH_ITEM (i, unknowns)
        HC_SLOT(result, i) = add_stages(HC_SLOT(base, i), &weights, stages, unknowns, i);
    hc_team_barrier();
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
    hc_team_barrier();
    forcing(w, w->k_slope, w->y, w->f_slope);
}

/* Sets f for a stage. */
HC_STEP_INLINE void hc_stage_forcing(const struct hc_work *w, int index, hcd_vec time, hc_vec h)
{
    hc_slots y = index ? w->stage_y : w->y;
    if (index)
        combine(w, y, w->y, weights_of(w->method->a[index], index, hc_splat(1)));
    if (w->tables->live_count)
        update_rates(w, hcd_fma(hcd_splat(w->method->alpha[index]), hc_widen(h), time), y);
    forcing(w, w->k, y, w->f);
    if (w->tables->live_count && index == 0)
        find_forcing_slope(w, time, h);
}

HC_STEP_INLINE void hc_stage_factor(const struct hc_work *w, hc_vec h)
{
    factor(w, 1 / (h * (hc_real)w->method->gamma[0]));
}

HC_STEP_INLINE void hc_stage_solve(const struct hc_work *w, int index, hc_vec h)
{
    hc_slots x = stage(w, index);
    combine(w, x, w->f, weights_of(w->method->c[index], index, 1 / h));
    if (w->tables->live_count && w->method->gamma[index] != 0) {
        const hc_vec weight = h * (hc_real)w->method->gamma[index];
        HC_EACH_ITEM (i, w->tables->unknowns)
            HC_SLOT(x, i) = hc_fma(weight, HC_SLOT(w->f_slope, i), HC_SLOT(x, i));
        hc_team_barrier();
    }
    solve(w, x);
}

/* Leaves the new solution in stage_y, and each species' error over its tolerance in f. Returns their root mean square,
 * which is NaN if the solution is not finite. */
HC_STEP_INLINE hc_vec hc_estimate_error(const struct hc_work *w)
{
    const int species = w->tables->species, unknowns = w->tables->unknowns;
    const struct weights weights = weights_of(w->method->e, w->method->stages, hc_splat(1));
    HC_GLOBAL const hc_real *rtol = w->reals + w->tables->rtol, *atol = w->reals + w->tables->atol;
    hc_slots y = w->y, new_y = w->stage_y, ratios = w->f, stages = w->stages;
    combine(w, new_y, y, weights_of(w->method->m, w->method->stages, hc_splat(1)));
    HC_EACH_ITEM (i, species) {
        const hc_vec size = hc_max(hc_abs(HC_SLOT(y, i)), hc_abs(HC_SLOT(new_y, i)));
        const hc_vec error = add_stages(size - size, &weights, stages, unknowns, i);
        HC_SLOT(ratios, i) = error / hc_fma(hc_splat(rtol[i]), size, hc_splat(atol[i]));
        /* Values this far below the tolerance would decay into subnormals, which are slow. */
        HC_SLOT(new_y, i) = hc_zero_below(HC_SLOT(new_y, i), hc_splat(atol[i] * (HC_EPSILON * HC_EPSILON)));
    }
    hc_team_barrier();
    hc_vec squares = hc_splat(0);
    for (int i = 0; i < species; i++)
        squares = hc_fma(HC_SLOT(ratios, i), HC_SLOT(ratios, i), squares);
    return hc_sqrt(squares / (hc_real)species);
}

HC_STEP_INLINE hc_vec time_left(const struct hc_work *w, const struct hc_control *control)
{
    return hc_narrow(w->call->duration - control->elapsed);
}

/* The step that each lane attempts next. */
HC_STEP_INLINE hc_vec hc_next_step(const struct hc_work *w, const struct hc_control *control)
{
    const hc_vec h = w->tables->live_reads_time ? hc_min(control->h, hc_splat(HC_LONGEST_CLOCKED_STEP)) : control->h;
    return hc_select(hc_equal(control->status, hc_splat(HC_RUNNING)), hc_min(h, time_left(w, control)), hc_splat(1));
}

/* The usual controller: h grows by 0.9 error^(-1/order) within [0.2, 6], does not grow straight after a rejection, and
 * falls tenfold from the third rejection in a row. */
HC_STEP_INLINE hc_vec proposed_step(const struct hc_work *w, hc_vec h, hc_vec error, hc_vec rejections)
{
    const hc_mask accepted = hc_less_equal(error, hc_splat(1));
    const hc_vec ideal = HC_R(0.9) * hc_exp(hc_log(error) * (-1 / (hc_real)w->method->order));
    const hc_vec most = hc_select(hc_equal(rejections, hc_splat(0)), hc_splat(6), hc_splat(1));
    const hc_vec growth = hc_min(hc_max(ideal, hc_splat(HC_R(0.2))), most);
    return h * hc_select(~accepted & hc_greater(rejections, hc_splat(1)), hc_splat(HC_R(0.1)), growth);
}

/* Accepts or rejects the attempt in each running lane, chooses its next step, and notes the lanes that end. */
HC_STEP_INLINE void hc_conclude_step(const struct hc_work *w, struct hc_control *control, hc_vec h, hc_vec error)
{
    const hc_vec zero = hc_splat(0);
    const hc_mask running = hc_equal(control->status, hc_splat(HC_RUNNING));
    const hc_mask accepted = running & hc_less_equal(error, hc_splat(1));
    const hc_mask arrived = accepted & hc_greater_equal(h, time_left(w, control));
    const int unknowns = w->tables->unknowns;
    hc_slots y = w->y, new_y = w->stage_y;
    HC_EACH_ITEM (i, unknowns)
        HC_SLOT(y, i) = hc_select(accepted, HC_SLOT(new_y, i), HC_SLOT(y, i));
    hc_team_barrier();

    /* A last step cut short says little about the step that the next call can start with. */
    const hc_vec proposed = proposed_step(w, h, error, control->rejections);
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
        if (w->method->new_forcing[index])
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
