#include "drivers/run/simulation.h"

#include "ppm/transport.h"
#include "runtime/job.h"

/* Face fluxes, the ledger and the sums at the open ends, counted as fields. */
enum { OTHER_FIELDS = 4 };
#define SWEEP_SECONDS 2e-9 /* nominal, for one field of one cell */

static void put(void *array, enum hc_precision precision, size_t offset, double value)
{
    if (precision == HC_SINGLE)
        ((float *)array)[offset] = (float)value;
    else
        ((double *)array)[offset] = value;
}

static bool create_arrays(struct hc_simulation *simulation, GError **error)
{
    const struct hc_composition *composition = simulation->composition;
    const enum hc_precision precision = simulation->advector.precision;
    for (struct hc_tile *tile = simulation->tiles->own; tile < simulation->tiles->own + simulation->tiles->count;
         tile++) {
        const size_t values = hc_state_size(hc_tile_shape(tile, simulation->advector.fields));
        if (!hc_store_create(&tile->state, values * hc_value_bytes(precision), NULL, error))
            return false;
    }
    g_autofree void *inflow = g_new(double, composition->species);
    for (int species = 0; species < composition->species; species++)
        put(inflow, precision, species, composition->background[species]);
    return hc_advector_start(&simulation->advector, inflow, error) &&
           hc_chemistry_start(&simulation->chemistry, composition->emission, error);
}

bool hc_simulation_create(struct hc_simulation *simulation, const struct hc_session *session,
                          const struct hc_case *setting, const struct hc_composition *composition,
                          struct hc_solver *solver, enum hc_precision precision, const GArray *ppb, int spare_fields,
                          GError **error)
{
    struct hc_sweep tracers = {.tracers = composition->species, .ppb_count = (int)ppb->len, .ceiling = INFINITY};
    for (guint i = 0; i < ppb->len; i++)
        tracers.ppb[i] = g_array_index(ppb, int, i);
    *simulation = (struct hc_simulation){.setting = setting,
                                         .composition = composition,
                                         .balance = {.balancing = session->balancing},
                                         .chemistry = {.isa = session->isa,
                                                       .precision = precision,
                                                       .solver = solver,
                                                       .species = composition->species,
                                                       .carried_fields = hc_sweep_fields(tracers),
                                                       .inputs = (int)composition->supplies->len}};
    const int fields = hc_chemistry_fields(&simulation->chemistry);
    const double cell_bytes = (double)(fields + OTHER_FIELDS + spare_fields) * hc_value_bytes(precision);
    simulation->tiles = hc_session_make_tiles(session, (bool[3]){false}, true, cell_bytes, error);
    if (!simulation->tiles)
        return false;

    simulation->chemistry.tiles = simulation->tiles;
    simulation->advector = (struct hc_advector){
        simulation->tiles, session->isa, precision, fields, tracers, .ends = {HC_OPEN, HC_OPEN, HC_WALL}};
    hc_atmosphere_init(&simulation->atmosphere, setting, session->cells);
    create_arrays(simulation, error);
    return hc_job_agree(error);
}

void hc_simulation_destroy(struct hc_simulation *simulation)
{
    hc_chemistry_stop(&simulation->chemistry);
    hc_advector_stop(&simulation->advector);
    g_clear_pointer(&simulation->tiles, hc_tiles_free);
    hc_atmosphere_clear(&simulation->atmosphere);
}

struct filling {
    const struct hc_simulation *simulation;
    const struct hc_tile *tile;
    double *steps_needed;
};

static void fill_cell(const struct hc_simulation *simulation, const int at[3], void *state, size_t offset)
{
    const struct hc_atmosphere *atmosphere = &simulation->atmosphere;
    const struct hc_composition *composition = simulation->composition;
    const enum hc_precision precision = simulation->advector.precision;
    const struct hc_layer *layer = &atmosphere->layers[at[HC_Z]];
    const double air = layer->air * atmosphere->spacing[HC_X] * atmosphere->spacing[HC_Y];
    const double dome = hc_atmosphere_dome(atmosphere, at);
    double centre[3];
    for (int axis = HC_X; axis <= HC_Z; axis++)
        centre[axis] = (at[axis] + 0.5) * atmosphere->spacing[axis];

    put(state, precision, offset + HC_AIR * HC_BRIQUETTE, air);
    for (int species = 0; species < composition->species; species++)
        put(state, precision, offset + (size_t)(HC_FIRST_TRACER + species) * HC_BRIQUETTE,
            composition->background[species] + dome * composition->city[species]);
    offset += (size_t)simulation->chemistry.carried_fields * HC_BRIQUETTE;
    put(state, precision, offset + HC_SOURCE_FIELD * HC_BRIQUETTE, hc_atmosphere_source(atmosphere, at) / air);
    for (guint i = 0; i < composition->supplies->len; i++)
        put(state, precision, offset + (HC_INPUT_FIELDS + i) * HC_BRIQUETTE,
            hc_supply_value(g_array_index(composition->supplies, struct hc_supply, i), layer, centre));
}

static void fill_tile(void *const buffers[], const void *arguments)
{
    const struct filling *filling = arguments;
    const struct hc_simulation *simulation = filling->simulation;
    const struct hc_shape shape = hc_tile_shape(filling->tile, simulation->advector.fields);
    const int *origin = filling->tile->box.origin;
    void *state = buffers[0], *flux = buffers[1];

    /* One past the last cell along an axis lies that axis's last face. */
    for (int z = 0; z <= shape.cells[HC_Z]; z++)
        for (int y = 0; y <= shape.cells[HC_Y]; y++)
            for (int x = 0; x <= shape.cells[HC_X]; x++) {
                const int at[3] = {origin[HC_X] + x, origin[HC_Y] + y, origin[HC_Z] + z};
                const bool past[3] = {x == shape.cells[HC_X], y == shape.cells[HC_Y], z == shape.cells[HC_Z]};
                const int pasts = past[HC_X] + past[HC_Y] + past[HC_Z];
                if (pasts == 0)
                    fill_cell(simulation, at, state, hc_cell_offset(shape, 0, x, y, z));
                for (int axis = HC_X; axis <= HC_Z; axis++)
                    if (pasts == past[axis])
                        put(flux, simulation->advector.precision, hc_flux_offset(shape, axis, x, y, z),
                            hc_atmosphere_flux(&simulation->atmosphere, axis, at));
            }
    *filling->steps_needed = hc_transport_kernels(simulation->advector.isa, simulation->advector.precision)
                                 ->steps_needed(shape, state, flux, simulation->setting->step);
}

bool hc_simulation_fill(struct hc_simulation *simulation, GError **error)
{
    static const struct hc_codelet codelet = {"fill", HC_PHASE_OTHER, 3e-7, fill_tile, NULL};
    const struct hc_tiles *tiles = simulation->tiles;
    g_autofree double *steps_needed = g_new(double, tiles->count);
    for (int i = 0; i < tiles->count; i++) {
        const struct filling filling = {simulation, &tiles->own[i], &steps_needed[i]};
        hc_task_submit(&(struct hc_task){
            .codelet = &codelet,
            .arguments = &filling,
            .argument_bytes = sizeof filling,
            .data = {{tiles->own[i].state.handle, STARPU_RW}, {simulation->advector.each[i].flux.handle, STARPU_RW}},
            .work = (double)hc_box_cells(tiles->own[i].box)});
    }
    hc_tasks_wait();
    for (int i = 0; i < tiles->count; i++)
        simulation->steps_needed = MAX(simulation->steps_needed, steps_needed[i]);
    simulation->steps_needed = hc_job_max(simulation->steps_needed);
    return hc_transport_pairs(simulation->steps_needed) > 0 ||
           hc_fail(error, HC_BAD_INPUT,
                   "a step of %g s is far too long for these winds and cells; use a shorter --step",
                   simulation->setting->step);
}

void hc_simulation_submit_step(struct hc_simulation *simulation, double time, double seconds)
{
    hc_advector_submit(&simulation->advector, seconds,
                       hc_transport_pairs(simulation->steps_needed * (seconds / simulation->setting->step)));
    hc_chemistry_submit(&simulation->chemistry, simulation->setting->start + time, seconds);
}

void hc_simulation_balance(struct hc_simulation *simulation, int64_t steps_left)
{
    struct hc_chemistry *chemistry = &simulation->chemistry;
    /* In its first call the solver starts cold, and costs tell nothing. */
    if (chemistry->submitted_calls < 3)
        return;
    const double sweeps = (double)HC_PASSES * hc_transport_pairs(simulation->steps_needed) * chemistry->carried_fields;
    g_autofree double *costs = g_new(double, simulation->tiles->count);
    for (int i = 0; i < simulation->tiles->count; i++)
        costs[i] = hc_chemistry_cost(chemistry, i) +
                   SWEEP_SECONDS * sweeps * (double)hc_box_cells(simulation->tiles->own[i].box);
    g_autofree int *owners = hc_balance_look(&simulation->balance, simulation->tiles, costs, steps_left);
    if (!owners)
        return;
    hc_chemistry_wait(chemistry, chemistry->submitted_calls);
    hc_balance_move(&simulation->balance, simulation->tiles, owners);
    hc_chemistry_follow_tiles(chemistry);
}
