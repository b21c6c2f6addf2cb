/* What a flow's checkpoint holds beside its fields. */
#include "processes/gas/gas.h"
#include "runtime/job.h"

enum { STEPS, FASTEST, FLOORS, MEASUREMENTS, STEP_SECONDS, COUNTERS };
static const char *const counter_names[COUNTERS] = {"steps", "fastest", "floors", "measurements", "step_seconds"};

enum { ROW_NUMBERS = sizeof(struct hc_interface) / sizeof(double) };

static void record_space(struct hc_settings *settings, const struct hc_flow_case *problem)
{
    double extent[3][2], ends[3][2];
    for (int axis = HC_X; axis <= HC_Z; axis++) {
        for (int side = HC_LOW; side <= HC_HIGH; side++) {
            extent[axis][side] = (side == HC_LOW ? problem->from : problem->to)[axis];
            ends[axis][side] = problem->ends[axis][side];
        }
    }
    hc_setting_numbers(settings, "case's domain", (const double *)extent, 6);
    hc_setting_numbers(settings, "case's boundaries", (const double *)ends, 6);
}

static void record_implosion(struct hc_settings *settings, const struct hc_implosion *implosion)
{
    if (!implosion->radius)
        return;
    GChecksum *digest = hc_digest_new();
    hc_digest_numbers(digest, (double[]){implosion->radius, implosion->velocity, implosion->density, implosion->every},
                      4);
    hc_digest_numbers(digest, (const double *)implosion->pressures->data, implosion->pressures->len);
    hc_setting_digest(settings, "case's implosion", digest);
}

/* Momentum is left out, since it may be 0 but for rounding. */
static void record_start(struct hc_settings *settings, const struct hc_flow_case *problem, const double *totals)
{
    GChecksum *digest = hc_digest_new();
    for (guint i = 0; i < problem->regions->len; i++) {
        const struct hc_region *region = &g_array_index(problem->regions, struct hc_region, i);
        hc_digest_numbers(digest, region->values, problem->value_count);
        if (region->shape != HC_EVERYWHERE)
            hc_digest_numbers(digest, region->shape == HC_BOX ? region->from : region->centre, 3);
    }
    hc_digest_numbers(digest, &totals[HC_DENSITY], 1);
    hc_digest_numbers(digest, &totals[HC_ENERGY], HC_TOTAL_SPECIES + hc_flow_species(problem) - HC_ENERGY);
    hc_setting_digest(settings, "case's initial state", digest);
}

void hc_flow_record_case(const struct hc_flow *flow)
{
    struct hc_settings *settings = &flow->model->checkpoint.settings;
    const struct hc_flow_case *problem = &flow->problem;
    const struct hc_gas gas = problem->gas;
    hc_setting_numbers(settings, "case's gamma", gas.gamma, gas.fluids);
    hc_setting_numbers(settings, "case's molar masses", (double[]){problem->molar_mass, gas.molar_ratio}, gas.fluids);
    if (gas.fluids == 2)
        hc_setting_text(settings, "carrier", gas.carrier == HC_BY_MOLES ? "moles" : "volume");
    record_space(settings, problem);
    record_implosion(settings, &problem->implosion);
    GChecksum *digest = hc_digest_new();
    for (char **name = problem->names + HC_FLOW_SPECIES; *name; name++)
        hc_digest_text(digest, *name);
    hc_setting_digest(settings, "case's species", digest);
    record_start(settings, problem, flow->initial_totals);
}

void hc_flow_save(const struct hc_flow *flow)
{
    struct hc_checkpoint *checkpoint = &flow->model->checkpoint;
    const GArray *rows = flow->interface;
    double counters[COUNTERS] = {flow->steps, flow->fastest, flow->floors, rows->len,
                                 hc_job_max(flow->earlier_seconds + flow->model->step_seconds)};
    hc_job_reduce(&counters[FLOORS], 1, MPI_DOUBLE, MPI_SUM); /* whole numbers, so exact */
    for (int i = 0; i < COUNTERS; i++)
        hc_checkpoint_put(checkpoint, counter_names[i], &counters[i], 1);

    struct hc_sum entered[HC_CONSERVED];
    double digits[HC_CONSERVED][HC_SUM_DIGITS];
    memcpy(entered, flow->entered, sizeof entered);
    hc_sum_over_job(entered, HC_CONSERVED);
    for (int k = 0; k < HC_CONSERVED; k++)
        for (int i = 0; i < HC_SUM_DIGITS; i++)
            digits[k][i] = (double)entered[k].digits[i];
    hc_checkpoint_put(checkpoint, "entered", (const double *)digits, HC_CONSERVED * HC_SUM_DIGITS);
    hc_checkpoint_put(checkpoint, "interface", (const double *)rows->data, (size_t)rows->len * ROW_NUMBERS);
}

/* Rank 0 takes over the sums that the ranks had kept apart. */
bool hc_flow_restore(struct hc_flow *flow, GError **error)
{
    const struct hc_checkpoint *checkpoint = &flow->model->checkpoint;
    double counters[COUNTERS], digits[HC_CONSERVED][HC_SUM_DIGITS];
    for (int i = 0; i < COUNTERS; i++)
        if (!hc_checkpoint_get(checkpoint, counter_names[i], &counters[i], 1, error))
            return false;
    if (!hc_checkpoint_get(checkpoint, "entered", (double *)digits, HC_CONSERVED * HC_SUM_DIGITS, error))
        return false;
    flow->steps = counters[STEPS];
    flow->fastest = counters[FASTEST];
    flow->floors = hc_job.rank == 0 ? counters[FLOORS] : 0;
    flow->earlier_seconds = counters[STEP_SECONDS];
    memset(flow->entered, 0, sizeof flow->entered);
    for (int k = 0; k < HC_CONSERVED && hc_job.rank == 0; k++)
        for (int i = 0; i < HC_SUM_DIGITS; i++)
            flow->entered[k].digits[i] = (int64_t)digits[k][i];
    GArray *rows = g_array_set_size(flow->interface, (guint)counters[MEASUREMENTS]);
    return hc_checkpoint_get(checkpoint, "interface", (double *)rows->data, (size_t)rows->len * ROW_NUMBERS, error);
}
