#include "mechanisms/plan/plan.h"

/* One number per species: its own tolerance, or else the common one. */
static bool add_tolerances(struct hc_plan *plan, const struct hc_mechanism *mechanism, const char *name,
                           const double *own, double common, double below, int32_t *place, GError **error)
{
    *place = (int32_t)plan->numbers->len;
    for (int i = 0; i < plan->tables.species; i++) {
        const bool has_own = own && own[i] != 0;
        const double value = has_own ? own[i] : common;
        if (!(value > 0 && value < below))
            return hc_refuse(error, HC_NOWHERE, "%s%s%s must be above 0 and below %g, not %g", name,
                             has_own ? " of " : "", has_own ? hc_state_species(mechanism, i)->name : "", below, value);
        hc_plan_add_number(plan, value);
    }
    return true;
}

struct hc_plan *hc_plan_new(const struct hc_mechanism *mechanism, const struct hc_solver_options *options,
                            GError **error)
{
    struct hc_binding binding;
    if (!hc_network_check(mechanism, error) || !hc_bind(mechanism, options, &binding, error))
        return NULL;
    struct hc_network network = hc_network_of(mechanism);
    struct hc_plan *plan = hc_plan_algebra(&network, options->track_fluxes, error);
    const double rtol = options->rtol != 0 ? options->rtol : 1e-3;
    const double atol = options->atol != 0 ? options->atol : 1 / mechanism->molecules_per_unit;
    if (plan &&
        !(hc_plan_rates(plan, &network, &binding, options->hold_time, error) &&
          add_tolerances(plan, mechanism, "rtol", options->species_rtol, rtol, 1, &plan->tables.rtol, error) &&
          add_tolerances(plan, mechanism, "atol", options->species_atol, atol, 1e30, &plan->tables.atol, error)))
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
