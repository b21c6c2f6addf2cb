#include "drivers/flow/simulation.h"

#include "drivers/flow/initial.h"
#include "drivers/flow/reaction.h"
#include "runtime/job.h"

static int species_fields(const struct hc_flow *flow)
{
    const int species = hc_flow_species(flow->problem);
    return species ? HC_FIRST_TRACER + species + (flow->problem->mechanism ? HC_INPUT_FIELDS + HC_GAS_INPUTS : 0) : 0;
}

/* The gas, one variable on its way to the output, and any species with their three fluxes. */
static double cell_bytes(const struct hc_flow *flow)
{
    const int values =
        hc_gas_fields(flow->problem->gas.fluids) + 1 + (species_fields(flow) ? species_fields(flow) + 3 : 0);
    return (double)(values * hc_value_bytes(flow->solving.precision));
}

/* Species have no gradient at any end of the grid, which is what a tracer sweep does at a wall. */
static bool start_species(struct hc_flow *flow, GError **error)
{
    const enum hc_precision precision = flow->solving.precision;
    flow->advector = (struct hc_advector){flow->tiles,
                                          flow->session->isa,
                                          precision,
                                          species_fields(flow),
                                          .tracers = {.tracers = hc_flow_species(flow->problem)},
                                          .ends = {{HC_WALL, HC_WALL}, {HC_WALL, HC_WALL}, {HC_WALL, HC_WALL}}};
    flow->dynamics.species = &flow->advector;
    for (struct hc_tile *tile = flow->tiles->own; tile < flow->tiles->own + flow->tiles->count; tile++)
        if (!hc_store_create(&tile->state,
                             hc_state_size(hc_tile_shape(tile, flow->advector.fields)) * hc_value_bytes(precision),
                             NULL, error))
            return false;
    return hc_advector_start(&flow->advector, NULL, error);
}

static bool start_gas(struct hc_flow *flow, GError **error)
{
    const struct hc_flow_case *problem = flow->problem;
    flow->dynamics = (struct hc_dynamics){flow->tiles, flow->session->isa, flow->solving.precision,
                                          .sweep = {.viscosity = problem->viscosity, .gas = problem->gas}};
    memcpy(flow->dynamics.ends, problem->ends, sizeof problem->ends);
    for (int axis = HC_X; axis <= HC_Z; axis++)
        flow->dynamics.sweep.spacing[axis] = hc_flow_spacing(problem, axis);
    return hc_dynamics_start(&flow->dynamics, error);
}

static struct hc_drive drive_at(const struct hc_implosion *implosion, double time)
{
    if (!implosion->radius)
        return (struct hc_drive){0};
    const double *knot = &g_array_index(implosion->pressures, double, 0), *last = knot + implosion->pressures->len - 2;
    while (knot < last && knot[2] <= time)
        knot += 2;
    const double rise =
        knot < last && time > knot[0] ? (knot[3] - knot[1]) * (time - knot[0]) / (knot[2] - knot[0]) : 0;
    return (struct hc_drive){implosion->radius + implosion->velocity * time, implosion->density, knot[1] + rise,
                             implosion->velocity};
}

/* Later sweeps only spread a failure. The order within a sweep is that of a pencil's report, so no tiling shows. */
static int64_t failure_order(const struct hc_gas_report *report, int pass)
{
    const int axis = hc_pass_axis(pass), *cell = report->failed_cell;
    return (((int64_t)pass << 20 | cell[axis]) << 20 | cell[axis == HC_X ? HC_Y : HC_X]) << 20 |
           cell[axis == HC_Z ? HC_Y : HC_Z];
}

static bool refuse_failure(const struct hc_flow *flow, int64_t order, GError **error)
{
    const int mask = (1 << 20) - 1, pass = (int)(order >> 60), axis = hc_pass_axis(pass);
    int cell[3] = {0};
    cell[axis] = (int)(order >> 40) & mask;
    cell[axis == HC_X ? HC_Y : HC_X] = (int)(order >> 20) & mask;
    cell[axis == HC_Z ? HC_Y : HC_Z] = (int)order & mask;
    const bool initial = flow->dynamics.sweeps == HC_PASSES;
    if (initial)
        return hc_fail(error, HC_BAD_INPUT,
                       "%s: the gas in cell (%d, %d, %d) is out of this precision's range; change the units",
                       flow->problem->name, cell[HC_X], cell[HC_Y], cell[HC_Z]);
    return hc_fail(
        error, HC_FAILED,
        "cell (%d, %d, %d) has no positive, finite density and pressure after the %c sweep of step %lld, from "
        "t = %.6g; try a smaller courant%s",
        cell[HC_X], cell[HC_Y], cell[HC_Z], 'x' + axis, (long long)flow->steps + 1 + pass / 3, flow->time,
        flow->solving.precision == HC_SINGLE ? ", or double precision" : "");
}

static void read_reports(struct hc_flow *flow, const struct hc_store *store, int pass, int64_t *failure)
{
    const struct hc_gas_report *reports = hc_store_acquire(store);
    for (const struct hc_gas_report *report = reports; report < reports + store->bytes / sizeof *reports; report++) {
        flow->floors += report->floors;
        if (pass == HC_PASSES - 1)
            flow->fastest = MAX(flow->fastest, report->fastest);
        if (report->failed)
            *failure = MIN(*failure, failure_order(report, pass));
        for (int side = HC_LOW; side <= HC_HIGH; side++)
            for (int k = 0; k < HC_CONSERVED; k++)
                if (report->entered[side][k] != 0)
                    hc_sum_add(&flow->entered[k], report->entered[side][k]);
    }
    hc_store_release(store);
}

/* The wait for the fastest signal is the one barrier between steps. */
static bool take_pair(struct hc_flow *flow, double step, GError **error)
{
    const struct hc_implosion *implosion = &flow->problem->implosion;
    const struct hc_drive drives[] = {drive_at(implosion, flow->time + step),
                                      drive_at(implosion, flow->time + 2 * step)};
    hc_dynamics_submit_pair(&flow->dynamics, step, drives);

    int64_t failure = INT64_MAX;
    hc_tasks_wait();
    flow->fastest = 0;
    for (int i = 0; i < flow->tiles->count && hc_tasks_check(error); i++)
        for (int pass = 0; pass < HC_PASSES; pass++)
            read_reports(flow, &flow->dynamics.each[i].reports[pass], pass, &failure);
    /* One reduction serves for all three: the bits of positive doubles are in their order. */
    int64_t worst[3] = {*error != NULL, -failure};
    memcpy(&worst[2], &flow->fastest, sizeof flow->fastest);
    hc_job_reduce(worst, 3, MPI_INT64_T, MPI_MAX);
    memcpy(&flow->fastest, &worst[2], sizeof flow->fastest);
    return worst[0] ? hc_job_agree(error) : -worst[1] == INT64_MAX || refuse_failure(flow, -worst[1], error);
}

bool hc_flow_start(struct hc_flow *flow, const struct hc_fields *fields, GError **error)
{
    const struct hc_flow_case *problem = flow->problem;
    const bool periodic[3] = {problem->ends[HC_X][HC_LOW] == HC_NEIGHBOUR, problem->ends[HC_Y][HC_LOW] == HC_NEIGHBOUR,
                              problem->ends[HC_Z][HC_LOW] == HC_NEIGHBOUR};
    g_autofree char *label =
        g_strdup_printf("flow f%d %d", hc_value_bits(flow->solving.precision), hc_flow_species(problem));
    if (!hc_session_start_workers(flow->session, label, error))
        return false;
    flow->tiles = hc_session_make_tiles(flow->session, periodic, false, cell_bytes(flow), error);
    if (!flow->tiles)
        return false;
    if (start_gas(flow, error) && species_fields(flow))
        start_species(flow, error);
    /* Steps of no length change no total. They apply the drive, and find the fastest signal. */
    return hc_job_agree(error) && (!problem->mechanism || hc_flow_start_reactions(flow, error)) &&
           hc_flow_fill(flow, fields, error) && take_pair(flow, 0, error);
}

void hc_flow_stop(struct hc_flow *flow)
{
    if (!flow->tiles)
        return;
    hc_tasks_wait();
    hc_chemistry_stop(&flow->chemistry);
    hc_solver_free(flow->chemistry.solver);
    hc_advector_stop(&flow->advector);
    hc_dynamics_stop(&flow->dynamics);
    g_clear_pointer(&flow->tiles, hc_tiles_free);
}

/* The first two pairs are short, since a jump in the initial state sends out waves faster than any it holds.
 * The last two before a stop are equal, so that neither is a sliver. */
bool hc_flow_advance(struct hc_flow *flow, double stop, GError **error)
{
    const double ramp = flow->steps == 0 ? 0.25 : flow->steps == 2 ? 0.5 : 1, left = stop - flow->time;
    const double longest = 2 * ramp * flow->problem->courant / flow->fastest;
    const double length = left <= longest ? left : fmin(longest, left / 2);
    if (longest < 1e-12 * left)
        return hc_fail(error, flow->steps ? HC_FAILED : HC_BAD_INPUT,
                       "at t = %.6g the time step is %.3g, and t = %.6g is over 1e12 steps away", flow->time,
                       longest / 2, stop);
    if (!take_pair(flow, length / 2, error) || (flow->problem->mechanism && !hc_flow_react(flow, length, error)))
        return false;
    flow->time = length == left ? stop : flow->time + length;
    flow->steps += 2;
    return true;
}
