#include "mechanisms/plan/plan.h"

/* One number per species: its own tolerance, or else the common one, or else the fallback. */
static bool add_tolerances(struct hc_plan *plan, const struct hc_mechanism *mechanism, const char *name,
                           const double *own, double common, double fallback, double below, int32_t *place,
                           GError **error)
{
    *place = (int32_t)plan->numbers->len;
    for (int i = 0; i < plan->tables.species; i++) {
        const bool has_own = own && own[i] != 0;
        const double given = has_own ? own[i] : common;
        if (!(given >= 0 && given < below))
            return hc_fail(error, HC_BAD_INPUT, "%s%s%s must be above 0 and below %g, not %g", name,
                           has_own ? " of " : "", has_own ? hc_state_species(mechanism, i)->name : "", below, given);
        hc_plan_add_number(plan, given != 0 ? given : fallback);
    }
    return true;
}

/* An atol that comes from the cell is never above 1 molecule cm-3. */
static bool plan_tolerances(struct hc_plan *plan, const struct hc_mechanism *mechanism,
                            const struct hc_solver_options *options, GError **error)
{
    struct hc_tables *t = &plan->tables;
    return add_tolerances(plan, mechanism, "rtol", options->species_rtol, options->rtol, HC_DEFAULT_RTOL, 1, &t->rtol,
                          error) &&
           add_tolerances(plan, mechanism, "atol", options->species_atol, options->atol, 0, 1e30, &t->least_atol,
                          error) &&
           add_tolerances(plan, mechanism, "atol", options->species_atol, options->atol,
                          1 / mechanism->molecules_per_unit, 1e30, &t->most_atol, error);
}

struct hc_plan *hc_plan_new(const struct hc_mechanism *mechanism, const struct hc_solver_options *options,
                            GError **error)
{
    struct hc_binding binding;
    if (!hc_network_check(mechanism, error) || !hc_bind(mechanism, options, &binding, error))
        return NULL;
    struct hc_network network = hc_network_of(mechanism);
    struct hc_plan *plan = hc_plan_algebra(&network, options->track_fluxes, error);
    if (plan &&
        !(hc_plan_rates(plan, &network, &binding, options, error) && plan_tolerances(plan, mechanism, options, error) &&
          (!options->mixed || hc_plan_invariants(plan, &network, error))))
        g_clear_pointer(&plan, hc_plan_free);
    hc_network_clear(&network);
    hc_binding_clear(&binding);
    return plan;
}

void hc_plan_free(struct hc_plan *plan)
{
    if (!plan)
        return;
    g_array_unref(plan->words);
    g_array_unref(plan->numbers);
    g_free(plan);
}
