#include "drivers/run/simulation.h"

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
                          const struct hc_case *setting, struct hc_air *air, const struct hc_composition *composition,
                          struct hc_solver *solver, enum hc_precision precision, const GArray *ppb, int spare_fields,
                          GError **error)
{
    struct hc_sweep tracers = {.tracers = composition->species, .ppb_count = (int)ppb->len, .ceiling = INFINITY};
    for (guint i = 0; i < ppb->len; i++)
        tracers.ppb[i] = g_array_index(ppb, int, i);
    *simulation = (struct hc_simulation){.setting = setting,
                                         .air = air,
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
    simulation->tiles = hc_session_make_tiles(session, air->periodic, true, cell_bytes, error);
    if (!simulation->tiles)
        return false;

    simulation->chemistry.tiles = simulation->tiles;
    simulation->advector = (struct hc_advector){simulation->tiles, session->isa, precision, fields, .tracers = tracers};
    memcpy(simulation->advector.ends, air->ends, sizeof air->ends);
    create_arrays(simulation, error);
    return hc_job_agree(error);
}

void hc_simulation_destroy(struct hc_simulation *simulation)
{
    hc_chemistry_stop(&simulation->chemistry);
    hc_advector_stop(&simulation->advector);
    g_clear_pointer(&simulation->tiles, hc_tiles_free);
}

struct filling {
    const struct hc_simulation *simulation;
    const struct hc_tile *tile;
    struct hc_air_view view;
};

static void fill_cell(const struct filling *filling, const int at[3], void *state, size_t offset)
{
    const struct hc_simulation *simulation = filling->simulation;
    const struct hc_atmosphere *box = simulation->air->box;
    const struct hc_composition *composition = simulation->composition;
    const enum hc_precision precision = simulation->advector.precision;
    const struct hc_air_column column = hc_air_column(simulation->air, at[HC_X], at[HC_Y]);
    const struct hc_air_cell cell = hc_air_cell(&filling->view, at);
    const struct hc_layer layer = {cell.temperature, cell.pressure, .density = cell.density, .water = cell.water};
    const double dome = box ? hc_atmosphere_dome(box, at) : 0;
    const double centre[3] = {column.centre[HC_X], column.centre[HC_Y], cell.height};

    put(state, precision, offset + HC_AIR * HC_BRIQUETTE, cell.air);
    for (int species = 0; species < composition->species; species++)
        put(state, precision, offset + (size_t)(HC_FIRST_TRACER + species) * HC_BRIQUETTE,
            composition->background[species] + dome * composition->city[species]);
    offset += (size_t)simulation->chemistry.carried_fields * HC_BRIQUETTE;
    put(state, precision, offset + HC_SOURCE_FIELD * HC_BRIQUETTE,
        (box ? hc_atmosphere_source(box, at) : 0) / cell.air);
    for (guint i = 0; i < composition->supplies->len; i++)
        put(state, precision, offset + (HC_INPUT_FIELDS + i) * HC_BRIQUETTE,
            hc_supply_value(g_array_index(composition->supplies, struct hc_supply, i), &layer, centre));
}

static void fill_tile(void *const buffers[], const void *arguments)
{
    const struct filling *filling = arguments;
    const struct hc_simulation *simulation = filling->simulation;
    const struct hc_shape shape = hc_tile_shape(filling->tile, simulation->advector.fields);
    const int *origin = filling->tile->box.origin;
    for (int z = 0; z < shape.cells[HC_Z]; z++)
        for (int y = 0; y < shape.cells[HC_Y]; y++)
            for (int x = 0; x < shape.cells[HC_X]; x++)
                fill_cell(filling, (int[]){origin[HC_X] + x, origin[HC_Y] + y, origin[HC_Z] + z}, buffers[0],
                          hc_cell_offset(shape, 0, x, y, z));
    hc_air_release(&filling->view);
}

bool hc_simulation_fill(struct hc_simulation *simulation, GError **error)
{
    static const struct hc_codelet codelet = {"fill", HC_PHASE_OTHER, 3e-7, fill_tile, NULL};
    const struct hc_tiles *tiles = simulation->tiles;
    const struct hc_case *setting = simulation->setting;
    if (!hc_air_start(simulation->air, &simulation->advector, setting->step, setting->duration, error))
        return false;
    for (const struct hc_tile *tile = tiles->own; tile < tiles->own + tiles->count; tile++) {
        const struct filling filling = {simulation, tile, hc_air_view(simulation->air, tile, 0)};
        hc_task_submit(&(struct hc_task){.codelet = &codelet,
                                         .arguments = &filling,
                                         .argument_bytes = sizeof filling,
                                         .data = {{tile->state.handle, STARPU_RW}},
                                         .work = (double)hc_box_cells(tile->box)});
    }
    hc_tasks_wait();
    return true;
}

bool hc_simulation_submit_step(struct hc_simulation *simulation, double time, double seconds, GError **error)
{
    if (!hc_air_submit_step(simulation->air, &simulation->advector, time, seconds, error))
        return false;
    hc_chemistry_submit(&simulation->chemistry, simulation->setting->start + time, seconds);
    return true;
}

void hc_simulation_balance(struct hc_simulation *simulation, int64_t steps_left)
{
    struct hc_chemistry *chemistry = &simulation->chemistry;
    /* In its first call the solver starts cold, and costs tell nothing. */
    if (chemistry->submitted_calls < 3)
        return;
    const double sweeps = simulation->air->sweeps * chemistry->carried_fields;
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
