#include "drivers/run/columns.h"

#include "codelets/column/task.h"
#include "formats/sun.h"
#include "runtime/workers.h"

enum { SURROUNDINGS, FORCING };

static void mark_emitted(const GArray *sources, int *slots)
{
    for (guint i = 0; i < sources->len; i++)
        slots[g_array_index(sources, struct hc_source, i).species] = 1;
}

void hc_columns_plan(struct hc_columns *columns, const struct hc_emissions *emissions,
                     const struct hc_composition *composition, const struct hc_chemistry *chemistry)
{
    const bool renews = !emissions->air->steady || composition->supplies.timed;
    struct hc_column_step step = {.species = composition->species,
                                  .first_input = chemistry->carried_fields + HC_INPUT_FIELDS,
                                  .inputs = renews ? chemistry->inputs : 0,
                                  .mixes = emissions->setting->mixing.on};
    int *slots = g_new0(int, step.species);
    mark_emitted(emissions->areas, slots);
    mark_emitted(emissions->points, slots);
    for (int species = 0; species < step.species; species++)
        slots[species] = slots[species] || composition->deposition[species] > 0 ? step.slots++ : -1;
    *columns = (struct hc_columns){emissions, composition, chemistry,
                                   step,      slots,       .needed = step.slots || step.inputs || step.mixes};
}

int hc_columns_fields(const struct hc_columns *columns)
{
    /* The accounts, and the forcing of two steps. */
    const size_t column_bytes = (size_t)columns->step.slots * (HC_SLOT_ENTRIES + 2) * sizeof(double);
    const size_t field_bytes = columns->emissions->air->cells[HC_Z] * hc_value_bytes(columns->chemistry->precision);
    return columns->needed ? HC_NEW_INPUTS + columns->step.inputs + (int)(column_bytes / field_bytes) : 0;
}

static struct hc_column_step step_of(const struct hc_columns *columns, const struct hc_tile *tile)
{
    struct hc_column_step step = columns->step;
    step.shape = hc_tile_shape(tile, hc_chemistry_fields(columns->chemistry));
    return step;
}

bool hc_columns_start(struct hc_columns *columns, GError **error)
{
    if (!columns->needed)
        return true;
    const struct hc_tiles *tiles = columns->chemistry->tiles;
    const enum hc_precision precision = columns->chemistry->precision;
    columns->each = g_new0(struct hc_column_stores, tiles->count + 1);
    hc_tiles_attach(tiles, (struct hc_attachment){(void **)&columns->each, sizeof *columns->each, 0, 2});
    bool made = hc_workers_load(&hc_program_columns, precision, error);
    for (int i = 0; i < tiles->count && made; i++) {
        const struct hc_column_step step = step_of(columns, &tiles->own[i]);
        made = hc_store_create(&columns->each[i].surroundings,
                               hc_state_size(hc_surroundings_shape(step)) * hc_value_bytes(precision), NULL, error) &&
               hc_store_create(&columns->each[i].accounts, hc_column_keys(step) * HC_SLOT_ENTRIES * sizeof(double),
                               NULL, error);
    }
    return made;
}

void hc_columns_stop(struct hc_columns *columns)
{
    for (int i = 0; columns->each && i < columns->chemistry->tiles->count; i++) {
        hc_store_destroy(&columns->each[i].surroundings);
        hc_store_destroy(&columns->each[i].accounts);
    }
    g_clear_pointer(&columns->each, g_free);
    g_clear_pointer(&columns->slots, g_free);
}

/* The task frees what it points to, but for the columns. */
struct surrounding {
    const struct hc_columns *columns;
    struct hc_column_step step;
    int origin[2];
    struct hc_air_view view;
    struct hc_direction sun;
    double seconds;
    struct hc_sample *samples; /* for each input */
    GArray *forcing;
};

/* In m2 s-1. The boundary layer's part is the cubic z (1 - z)^2 of K-profile schemes, and follows the sun's height. */
static double diffusivity(const struct hc_mixing *mixing, double cos_zenith, double height)
{
    const double day = MAX(cos_zenith, 0), peak = mixing->peak[0] + day * (mixing->peak[1] - mixing->peak[0]);
    const double up = height / (mixing->depth[0] + day * (mixing->depth[1] - mixing->depth[0]));
    return mixing->free + (up < 1 ? peak * 6.75 * up * (1 - up) * (1 - up) : 0);
}

/* inputs has room for those of a cell. */
static void surround_column(const struct surrounding *job, int x, int y, double *inputs, void *surroundings)
{
    const struct hc_supplies *supplies = &job->columns->composition->supplies;
    const struct hc_mixing *mixing = &job->columns->emissions->setting->mixing;
    const enum hc_precision precision = job->columns->chemistry->precision;
    const struct hc_shape shape = hc_surroundings_shape(job->step);
    int at[3] = {job->origin[HC_X] + x, job->origin[HC_Y] + y, 0};
    const struct hc_air_column column = hc_air_column(job->view.air, at[HC_X], at[HC_Y]);
    const double cos_zenith = hc_cosine_between(job->sun, hc_zenith_at(column.latitude, column.longitude));
    double floor_below = 0;
    for (int z = 0; z < shape.cells[HC_Z]; at[HC_Z] = ++z) {
        const struct hc_air_cell cell = hc_air_cell(&job->view, at);
        const size_t offset = hc_cell_offset(shape, 0, x, y, z);
        const double span = cell.top - floor_below;
        const double exchange = z ? 2 * diffusivity(mixing, cos_zenith, cell.bottom) / (span * span) : 1 / span;
        hc_value_set(precision, surroundings, offset + HC_EXCHANGE * HC_BRIQUETTE, exchange * job->seconds);
        floor_below = cell.bottom;
        for (int i = 0; i < job->step.inputs; i++) {
            const struct hc_supply *supply = hc_supply_at(supplies, i);
            if (z == 0 || supply->quantity < HC_EAST)
                inputs[i] = hc_supply_value(supply, &column, &cell, cos_zenith);
            hc_value_set(precision, surroundings, offset + (size_t)(HC_NEW_INPUTS + i) * HC_BRIQUETTE,
                         inputs[i] * (supply->field ? hc_sample_at(&job->samples[i], at) : 1));
        }
    }
}

static void surround_tile(void *const buffers[], const void *arguments)
{
    const struct surrounding *job = arguments;
    g_autofree double *inputs = g_new0(double, job->step.inputs + 1);
    for (int y = 0; y < job->step.shape.cells[HC_Y]; y++)
        for (int x = 0; x < job->step.shape.cells[HC_X]; x++)
            surround_column(job, x, y, inputs, buffers[SURROUNDINGS]);
    memcpy(buffers[FORCING], job->forcing->data, job->forcing->len * sizeof(double));

    for (int i = 0; i < job->step.inputs; i++)
        hc_sample_release(&job->samples[i]);
    g_free(job->samples);
    g_array_unref(job->forcing);
    hc_air_release(&job->view);
}

/* Also counts the step's releases. */
static void make_forcing(struct surrounding *job, const struct hc_tile *tile, double time, GError **error)
{
    const struct hc_columns *columns = job->columns;
    const int species = job->step.species;
    job->forcing = g_array_set_size(g_array_new(FALSE, TRUE, sizeof(double)), 2 * species + hc_column_keys(job->step));
    double *forcing = (double *)job->forcing->data;
    for (int i = 0; i < species; i++) {
        forcing[2 * i] = columns->slots[i];
        forcing[2 * i + 1] = columns->composition->deposition[i];
    }
    g_autoptr(GArray) releases = g_array_new(FALSE, FALSE, sizeof(double[HC_RELEASE_ITEMS]));
    hc_emissions_gather(columns->emissions,
                        &(struct hc_emitting){tile, &job->view, job->step, columns->slots, time, time + job->seconds,
                                              forcing + 2 * species, releases},
                        error);
    job->step.releases = (int)releases->len;
    g_array_append_vals(job->forcing, releases->data, releases->len * HC_RELEASE_ITEMS);
}

static void submit_tile(const struct hc_columns *columns, const struct hc_tile *tile, double time, double seconds,
                        GError **error)
{
    static const struct hc_codelet codelet = {"surroundings", HC_PHASE_MIXING, 5e-8, surround_tile, NULL};
    const struct hc_air *air = columns->emissions->air;
    const struct hc_column_stores *stores = &columns->each[tile->index];
    struct surrounding job = {columns,
                              step_of(columns, tile),
                              {tile->box.origin[HC_X], tile->box.origin[HC_Y]},
                              hc_air_view(air, time + seconds),
                              hc_sun_at(air->start + time + seconds / 2),
                              seconds,
                              .samples = g_new0(struct hc_sample, columns->step.inputs + 1)};
    for (int i = 0; i < job.step.inputs; i++) {
        struct hc_field *field = hc_supply_at(&columns->composition->supplies, i)->field;
        if (field)
            job.samples[i] = hc_field_sample(field, time, seconds, error);
    }
    make_forcing(&job, tile, time, error);
    starpu_data_handle_t forcing = hc_temporary_new(job.forcing->len * sizeof(double));
    hc_task_submit(&(struct hc_task){
        .codelet = &codelet,
        .arguments = &job,
        .argument_bytes = sizeof job,
        .data = {[SURROUNDINGS] = {stores->surroundings.handle, STARPU_W}, [FORCING] = {forcing, STARPU_W}},
        .work = (double)hc_box_cells(tile->box),
        .priority = HC_PRIORITY_SWEEP});
    hc_columns_submit((struct hc_column_call){job.step, columns->chemistry->isa, columns->chemistry->precision}, tile,
                      stores->surroundings.handle, forcing, &stores->accounts);
    starpu_data_unregister_submit(forcing);
}

bool hc_columns_submit_step(const struct hc_columns *columns, double time, double seconds, GError **error)
{
    const struct hc_tiles *tiles = columns->chemistry->tiles;
    for (int i = 0; columns->needed && i < tiles->count && !*error; i++)
        submit_tile(columns, &tiles->own[i], time, seconds, error);
    return !*error;
}
