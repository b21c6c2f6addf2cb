#include "drivers/run/simulation.h"

#include "runtime/job.h"

/* Face fluxes, the ledger and the sums at the open ends, counted as fields. */
enum { OTHER_FIELDS = 4 };
#define SWEEP_SECONDS 2e-9 /* nominal, for one field of one cell */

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
        hc_value_set(precision, inflow, species, composition->inflow[species]);
    return hc_advector_start(&simulation->advector, inflow, error) &&
           hc_chemistry_start(&simulation->chemistry, simulation->air->box ? composition->emission : NULL, error) &&
           hc_columns_start(&simulation->columns, error);
}

bool hc_simulation_create(struct hc_simulation *simulation, const struct hc_session *session, struct hc_solver *solver,
                          enum hc_precision precision, int spare_fields, GError **error)
{
    const struct hc_composition *composition = simulation->composition;
    const struct hc_air *air = simulation->air;
    const GArray *ppb = simulation->ppb;
    struct hc_sweep tracers = {.tracers = composition->species, .ppb_count = (int)ppb->len, .ceiling = INFINITY};
    for (guint i = 0; i < ppb->len; i++)
        tracers.ppb[i] = g_array_index(ppb, int, i);
    simulation->balance = (struct hc_balance){.balancing = session->balancing};
    simulation->chemistry = (struct hc_chemistry){.isa = session->isa,
                                                  .precision = precision,
                                                  .solver = solver,
                                                  .species = composition->species,
                                                  .carried_fields = hc_sweep_fields(tracers),
                                                  .inputs = (int)composition->supplies.each->len,
                                                  .other_fields = simulation->means};
    hc_columns_plan(&simulation->columns, simulation->emissions, composition, &simulation->chemistry);
    const int fields = hc_chemistry_fields(&simulation->chemistry);
    spare_fields += OTHER_FIELDS + hc_columns_fields(&simulation->columns);
    const double cell_bytes = (double)(fields + spare_fields) * hc_value_bytes(precision);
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
    hc_columns_stop(&simulation->columns);
    hc_motion_stop(&simulation->motion);
    hc_advector_stop(&simulation->advector);
    g_clear_pointer(&simulation->tiles, hc_tiles_free);
}

struct filling {
    const struct hc_simulation *simulation;
    const struct hc_tile *tile;
    struct hc_air_view view;
    struct hc_sample *samples; /* for each species; the task frees them */
};

static double first_value(const struct filling *filling, int species, const int at[3], const struct hc_air_cell *cell)
{
    const struct hc_composition *composition = filling->simulation->composition;
    const struct hc_start *start = &composition->starts[species];
    if (start->field)
        return hc_sample_at(&filling->samples[species], at);
    if (start->profile)
        return hc_start_profile_at(start->profile, cell->height);
    return start->is_water ? cell->water : composition->background[species];
}

/* Inputs that follow the sun get their values with the first step. */
static void fill_cell(const struct filling *filling, const int at[3], void *state, size_t offset)
{
    const struct hc_simulation *simulation = filling->simulation;
    const struct hc_analytic *box = simulation->air->box;
    const struct hc_composition *composition = simulation->composition;
    const enum hc_precision precision = simulation->advector.precision;
    const struct hc_air_column column = hc_air_column(simulation->air, at[HC_X], at[HC_Y]);
    const struct hc_air_cell cell = hc_air_cell(&filling->view, at);
    const double dome = box ? hc_analytic_dome(box, at) : 0;

    hc_value_set(precision, state, offset + HC_AIR * HC_BRIQUETTE, cell.air);
    for (int species = 0; species < composition->species; species++)
        hc_value_set(precision, state, offset + (size_t)(HC_FIRST_TRACER + species) * HC_BRIQUETTE,
                     first_value(filling, species, at, &cell) + dome * composition->city[species]);
    offset += (size_t)simulation->chemistry.carried_fields * HC_BRIQUETTE;
    hc_value_set(precision, state, offset + HC_SOURCE_FIELD * HC_BRIQUETTE,
                 (box ? hc_analytic_source(box, at) : 0) / cell.air);
    for (int i = 0; i < simulation->chemistry.inputs; i++) {
        const struct hc_supply *supply = hc_supply_at(&composition->supplies, i);
        if (supply->quantity < HC_COS_ZENITH)
            hc_value_set(precision, state, offset + (size_t)(HC_INPUT_FIELDS + i) * HC_BRIQUETTE,
                         hc_supply_value(supply, &column, &cell, 0));
    }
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
    for (int species = 0; species < simulation->composition->species; species++)
        hc_sample_release(&filling->samples[species]);
    g_free(filling->samples);
}

bool hc_simulation_fill(struct hc_simulation *simulation, GError **error)
{
    static const struct hc_codelet codelet = {"fill", HC_PHASE_OTHER, 3e-7, fill_tile, NULL};
    const struct hc_tiles *tiles = simulation->tiles;
    const struct hc_case *setting = simulation->setting;
    const struct hc_composition *composition = simulation->composition;
    if (!hc_air_start(simulation->air, tiles, setting->duration, error) ||
        !hc_motion_start(&simulation->motion, simulation->air, &simulation->advector, setting->step, setting->duration,
                         error) ||
        !hc_fields_check(simulation->files, tiles, setting->duration, error))
        return false;
    for (const struct hc_tile *tile = tiles->own; tile < tiles->own + tiles->count; tile++) {
        const struct filling filling = {simulation, tile, hc_air_view(simulation->air, 0),
                                        g_new0(struct hc_sample, composition->species)};
        for (int species = 0; species < composition->species; species++)
            if (composition->starts[species].field)
                filling.samples[species] = hc_field_sample(composition->starts[species].field, 0, 0, error);
        hc_task_submit(&(struct hc_task){.codelet = &codelet,
                                         .arguments = &filling,
                                         .argument_bytes = sizeof filling,
                                         .data = {{tile->state.handle, STARPU_RW}},
                                         .work = (double)hc_box_cells(tile->box)});
    }
    hc_tasks_wait();
    hc_fields_advance(simulation->files, 0);
    return hc_job_agree(error);
}

bool hc_simulation_submit_step(struct hc_simulation *simulation, double time, double seconds, GError **error)
{
    if (!hc_motion_submit(&simulation->motion, time, seconds, error))
        return false;
    hc_fields_advance(simulation->files, time);
    hc_columns_submit_step(&simulation->columns, time, seconds, error);
    if (simulation->files->len && !hc_job_agree(error))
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
    const double sweeps = simulation->motion.sweeps * chemistry->carried_fields;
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
    for (guint i = 0; i < simulation->files->len; i++)
        hc_field_follow(simulation->files->pdata[i], simulation->tiles);
}
