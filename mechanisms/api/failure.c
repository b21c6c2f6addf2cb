/* Says why a cell could not be solved. */
#include "mechanisms/api/cells.h"
#include "mechanisms/api/solver.h"

enum { BLAMED_SPECIES = 3, REACTIONS_FOR_EACH = 2 };

/* The place of the largest score not yet taken, which is then marked; -1 if none is above 0. NaN counts as largest. */
static int take_largest(double *scores, int count)
{
    int best = -1;
    for (int i = 0; i < count; i++) {
        if (isnan(scores[i]))
            scores[i] = INFINITY;
        if (scores[i] > (best < 0 ? 0 : scores[best]))
            best = i;
    }
    if (best >= 0)
        scores[best] = 0;
    return best;
}

static double reaction_rate(const struct hc_solver *solver, int r)
{
    const struct hc_network_reaction *reaction = &solver->core->network.reactions[r];
    double rate = solver->postmortem.k[r] / reaction->scale;
    for (guint i = 0; i < reaction->factors->len; i++)
        rate *= solver->postmortem.y[g_array_index(reaction->factors, int, i)];
    return rate;
}

static double change_in(const struct hc_network_reaction *reaction, int species)
{
    for (guint i = 0; i < reaction->changes->len; i++)
        if (g_array_index(reaction->changes, struct hc_term, i).species == species)
            return g_array_index(reaction->changes, struct hc_term, i).coefficient;
    return 0;
}

static void append_place(GString *text, struct hc_place place, const char *before, const char *after)
{
    if (place.file)
        g_string_append_printf(text, "%s%s:%d%s", before, place.file, place.line, after);
}

static void blame_reactions(GString *text, const struct hc_solver *solver, int species)
{
    const struct hc_solver_core *core = solver->core;
    g_autofree double *scores = g_new(double, core->network.count);
    for (int r = 0; r < core->network.count; r++) {
        const double change = change_in(&core->network.reactions[r], species);
        scores[r] = change != 0 ? fabs(change * reaction_rate(solver, r)) : 0;
    }
    for (int n = 0, r; n < REACTIONS_FOR_EACH && (r = take_largest(scores, core->network.count)) >= 0; n++) {
        g_string_append_printf(text, "\n    %+.3g per s by %.150s",
                               change_in(&core->network.reactions[r], species) * reaction_rate(solver, r),
                               core->reactions[r].description);
        append_place(text, core->reactions[r].place, ", ", "");
    }
}

/* Species are ranked by their error. Once a step has overflowed that says nothing, and their net rates rank them. */
static void blame(GString *text, const struct hc_solver *solver)
{
    const struct hc_network *network = &solver->core->network;
    const struct hc_postmortem *postmortem = &solver->postmortem;
    g_autofree double *scores = g_new0(double, network->species);
    bool overflowed = false;
    for (int i = 0; i < network->species; i++)
        overflowed |= !isfinite(postmortem->error_ratios[i]);
    for (int r = 0; overflowed && r < network->count; r++) {
        for (guint i = 0; i < network->reactions[r].changes->len; i++) {
            const struct hc_term change = g_array_index(network->reactions[r].changes, struct hc_term, i);
            scores[change.species] += change.coefficient * reaction_rate(solver, r);
        }
    }
    for (int i = 0; i < network->species; i++)
        scores[i] = fabs(overflowed ? scores[i] : postmortem->error_ratios[i]);

    g_string_append(text, ". The species most to blame, and the reactions that change them most:");
    for (int n = 0, i; n < BLAMED_SPECIES && (i = take_largest(scores, network->species)) >= 0; n++) {
        g_string_append_printf(text, "\n  %.100s = %.3g", solver->core->species_names[i], postmortem->y[i]);
        blame_reactions(text, solver, i);
    }
}

static int first_not_finite(const double *values, int count)
{
    int i = 0;
    while (i < count - 1 && isfinite(values[i]))
        i++;
    return i;
}

void hc_describe_failure(const struct hc_solver *solver, enum hc_cell_status status, struct hc_array inputs,
                         double start, struct hc_error *message)
{
    const struct hc_solver_core *core = solver->core;
    const struct hc_postmortem *postmortem = &solver->postmortem;
    const char *range = core->precision == HC_SINGLE ? " in single precision" : "";
    const double time = start + postmortem->elapsed;
    g_autoptr(GString) text = g_string_new(NULL);
    const int spoiled = first_not_finite(postmortem->y, core->network.species);
    if (status == HC_CELL_BAD_CONCENTRATION && isfinite(postmortem->y[spoiled])) {
        g_string_assign(text, "a concentration or a flux has grown too large for its array of single precision");
    } else if (status == HC_CELL_BAD_CONCENTRATION) {
        g_string_printf(text, "the concentration of %s is not finite%s", core->species_names[spoiled], range);
    } else if (status == HC_CELL_BAD_RATE) {
        const struct hc_reaction_label *reaction =
            &core->reactions[first_not_finite(postmortem->k, core->network.count)];
        append_place(text, reaction->place, "", ": ");
        g_string_append_printf(text, "the rate constant of %.400s is not finite%s at t = %.9g s; check its inputs",
                               reaction->description, range, time);
    } else if (status == HC_CELL_NAN_INPUT) {
        const int count = core->plan->tables.input_count;
        g_autofree double *values = g_new0(double, count);
        hc_copy_cell((struct hc_array){.data = values, .item_stride = 1}, inputs, count);
        int input = 0;
        while (input < count - 1 && !isnan(values[input]))
            input++;
        g_string_printf(text, "the input %s is not a number", core->input_names[input]);
    } else {
        if (status == HC_CELL_STEP_TOO_SMALL)
            g_string_printf(text, "the step size fell to %.3g s at t = %.9g s", postmortem->step, time);
        else
            g_string_printf(text, "%.0f steps reached only t = %.9g s, the last of %.3g s", postmortem->steps, time,
                            postmortem->step);
        blame(text, solver);
    }
    g_strlcpy(message->message, text->str, sizeof message->message);
}
