#include "drivers/flow/restart.h"

#include "drivers/checkpoint/chemistry.h"
#include "mechanisms/model/mechanism.h"
#include "runtime/job.h"

enum { TIME, STEPS, FASTEST, FLOORS, RECORDED_AT, MEASURED_AT, MEASUREMENTS, COUNTERS };
static const char *const counter_names[COUNTERS] = {"time",        "steps",       "fastest",     "floors",
                                                    "recorded_at", "measured_at", "measurements"};

enum { ROW_NUMBERS = sizeof(struct hc_interface) / sizeof(double) };

static void require_numbers(GKeyFile *record, const char *name, const double *values, size_t count)
{
    GChecksum *digest = hc_digest_new();
    hc_digest_numbers(digest, values, count);
    hc_setting_digest(record, name, digest);
}

static void require_space(GKeyFile *record, const struct hc_flow_case *problem)
{
    double extent[3][2], ends[3][2];
    for (int axis = HC_X; axis <= HC_Z; axis++) {
        for (int side = HC_LOW; side <= HC_HIGH; side++) {
            extent[axis][side] = (side == HC_LOW ? problem->from : problem->to)[axis];
            ends[axis][side] = problem->ends[axis][side];
        }
    }
    require_numbers(record, "case's domain", (const double *)extent, 6);
    require_numbers(record, "case's boundaries", (const double *)ends, 6);
}

static void require_implosion(GKeyFile *record, const struct hc_implosion *implosion)
{
    if (!implosion->radius)
        return;
    GChecksum *digest = hc_digest_new();
    hc_digest_numbers(digest, (double[]){implosion->radius, implosion->velocity, implosion->density, implosion->every},
                      4);
    hc_digest_numbers(digest, (const double *)implosion->pressures->data, implosion->pressures->len);
    hc_setting_digest(record, "case's implosion", digest);
}

/* The total mass, energy and species stand for any file of fields. Momentum may be 0 but for rounding. */
static void require_start(GKeyFile *record, const struct hc_flow_case *problem, const double *totals)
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
    hc_setting_digest(record, "case's initial state", digest);
}

/* Steps end on the times of records, so `every` changes the answer. */
static void require_settings(const struct hc_flow *flow, struct hc_checkpoint *checkpoint, const double *totals)
{
    GKeyFile *record = checkpoint->record;
    const struct hc_flow_case *problem = flow->problem;
    const struct hc_gas gas = problem->gas;
    hc_require_grid(record, problem->cells, flow->solving.precision);
    hc_setting_number(record, "--every", problem->every);
    hc_setting_number(record, "courant", problem->courant);
    hc_setting_number(record, "viscosity", problem->viscosity);
    require_numbers(record, "case's gamma", gas.gamma, gas.fluids);
    require_numbers(record, "case's molar masses", (double[]){problem->molar_mass, gas.molar_ratio}, gas.fluids);
    if (gas.fluids == 2)
        hc_setting_text(record, "carrier", gas.carrier == HC_BY_MOLES ? "moles" : "volume");
    require_space(record, problem);
    require_implosion(record, &problem->implosion);
    if (problem->mechanism) {
        const double air = 2.5e19 / problem->mechanism->molecules_per_unit;
        hc_require_chemistry(checkpoint, &flow->chemistry, problem->mechanism, &flow->solving,
                             (double[HC_GAS_INPUTS]){[HC_GAS_TEMPERATURE] = 288, [HC_GAS_AIR] = air});
        hc_setting_number(record, "TSTART", hc_mechanism_start_time(problem->mechanism));
    }
    GChecksum *digest = hc_digest_new();
    for (char **name = problem->names + HC_FLOW_SPECIES; *name; name++)
        hc_digest_text(digest, *name);
    hc_setting_digest(record, "case's species", digest);
    require_start(record, problem, totals);
}

static const struct hc_store *gas_of(const struct hc_kept *kept, const struct hc_tile *tile)
{
    return &((const struct hc_dynamics *)kept->owner)->each[tile->index].state;
}

static void keep_arrays(const struct hc_flow *flow, struct hc_checkpoint *checkpoint)
{
    static const char *const names[HC_FRACTION + 1] = {"density", "momentum_x", "momentum_y",     "momentum_z",
                                                       "energy",  "shock",      "volume_fraction"};
    const struct hc_flow_case *problem = flow->problem;
    struct hc_kept kept = {.precision = flow->solving.precision,
                           .fields = hc_gas_fields(problem->gas.fluids),
                           .store_of = gas_of,
                           .owner = &flow->dynamics};
    hc_checkpoint_keep_fields(checkpoint, kept, "", names, MIN(kept.fields, HC_FRACTION + 1));
    kept.field = HC_FRACTION + 1;
    if (problem->gas.fluids == 2)
        hc_keep_moments(checkpoint, kept, names[HC_FRACTION]);
    if (!hc_flow_species(problem))
        return;

    kept =
        (struct hc_kept){"air", HC_IN_CELLS, kept.precision, flow->advector.fields, HC_AIR, .store_of = hc_kept_state};
    hc_checkpoint_keep(checkpoint, kept);
    kept.field = HC_FIRST_TRACER;
    hc_checkpoint_keep_fields(checkpoint, kept, "", (const char *const *)problem->names + HC_FLOW_SPECIES,
                              hc_flow_species(problem));
    if (problem->mechanism)
        hc_keep_chemistry(checkpoint, &flow->chemistry,
                          (const char *[HC_GAS_INPUTS]){[HC_GAS_TEMPERATURE] = "TEMP", [HC_GAS_AIR] = "AIR"});
}

/* Rank 0 takes over the sums that the ranks had kept apart. */
static bool restore_numbers(struct hc_flow *flow, struct hc_flow_history *history,
                            const struct hc_checkpoint *checkpoint, GError **error)
{
    double counters[COUNTERS], digits[HC_CONSERVED][HC_SUM_DIGITS];
    for (int i = 0; i < COUNTERS; i++)
        if (!hc_checkpoint_get(checkpoint, counter_names[i], &counters[i], 1, error))
            return false;
    if (!hc_checkpoint_get(checkpoint, "entered", (double *)digits, HC_CONSERVED * HC_SUM_DIGITS, error))
        return false;
    flow->time = counters[TIME];
    flow->steps = (int64_t)counters[STEPS];
    flow->fastest = counters[FASTEST];
    flow->floors = hc_job.rank == 0 ? counters[FLOORS] : 0;
    memset(flow->entered, 0, sizeof flow->entered);
    for (int k = 0; k < HC_CONSERVED && hc_job.rank == 0; k++)
        for (int i = 0; i < HC_SUM_DIGITS; i++)
            flow->entered[k].digits[i] = (int64_t)digits[k][i];
    history->recorded_at = counters[RECORDED_AT];
    history->measured_at = counters[MEASURED_AT];
    GArray *rows = g_array_set_size(history->log.interface, (guint)counters[MEASUREMENTS]);
    return hc_checkpoint_get(checkpoint, "interface", (double *)rows->data, (size_t)rows->len * ROW_NUMBERS, error) &&
           hc_checkpoint_get(checkpoint, "step_seconds", &history->log.step_seconds, 1, error);
}

bool hc_flow_start_checkpoints(struct hc_flow *flow, struct hc_flow_history *history, struct hc_checkpoint *checkpoint,
                               GError **error)
{
    if (!checkpoint->path && !checkpoint->restart)
        return true;
    require_settings(flow, checkpoint, history->log.initial_totals);
    keep_arrays(flow, checkpoint);
    if (!hc_checkpoint_start(checkpoint, flow->tiles, error) ||
        (checkpoint->restart && !restore_numbers(flow, history, checkpoint, error)))
        return false;
    return flow->time <= flow->problem->duration * (1 + 1e-12) ||
           hc_fail(
               error, HC_BAD_INPUT,
               "%s: the checkpoint is at t = %.15g, past the --duration of %.15g, which counts from the case's start",
               checkpoint->restart, flow->time, flow->problem->duration);
}

bool hc_flow_save(const struct hc_flow *flow, const struct hc_flow_history *history, struct hc_checkpoint *checkpoint,
                  struct hc_output *output, GError **error)
{
    const GArray *rows = history->log.interface;
    double counters[COUNTERS] = {
        [TIME] = flow->time,       [STEPS] = (double)flow->steps,        [FASTEST] = flow->fastest,
        [FLOORS] = flow->floors,   [RECORDED_AT] = history->recorded_at, [MEASURED_AT] = history->measured_at,
        [MEASUREMENTS] = rows->len};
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
    hc_checkpoint_put(checkpoint, "step_seconds", (double[]){hc_job_max(history->log.step_seconds)}, 1);
    return hc_checkpoint_write(checkpoint, flow->tiles, output, error);
}
