#include "drivers/run/recorder.h"

#include "codelets/snapshot.h"
#include "formats/sun.h"
#include "runtime/job.h"

int hc_recorder_fields(const struct hc_selection *selection, int carried)
{
    return MIN(hc_selection_count(selection),
               HC_EXCERPT_FIELDS * CLAMP(carried / 4 / HC_EXCERPT_FIELDS, 1, HC_MOST_COPIES));
}

static struct hc_store *copy_of(const struct hc_recorder *recorder, int tile, int field)
{
    return &recorder->copies[tile].stores[field / HC_EXCERPT_FIELDS];
}

bool hc_recorder_open(struct hc_recorder *recorder, const char *path, double from, GError **error)
{
    const struct hc_simulation *simulation = recorder->simulation;
    const struct hc_tiles *tiles = simulation->tiles;
    recorder->output = hc_recorder_open_file(recorder, path, from, error);
    recorder->fields = hc_recorder_fields(recorder->selection, simulation->composition->species);
    recorder->copies = g_new0(struct hc_copies, tiles->count + 1);
    hc_tiles_attach(tiles, (struct hc_attachment){(void **)&recorder->copies, sizeof *recorder->copies, 0,
                                                  G_N_ELEMENTS(recorder->copies->stores)});
    for (int i = 0; i < tiles->count; i++) {
        const size_t field_bytes = hc_box_cells(tiles->own[i].box) * hc_value_bytes(simulation->advector.precision);
        for (int field = 0; field < recorder->fields && !*error; field += HC_EXCERPT_FIELDS)
            hc_store_create(copy_of(recorder, i, field), MIN(recorder->fields - field, HC_EXCERPT_FIELDS) * field_bytes,
                            NULL, error);
    }
    return hc_job_agree(error);
}

static void *values_of(const struct hc_tile *tile, int variable, void *context)
{
    const struct hc_recorder *recorder = context;
    const size_t bytes = hc_box_cells(tile->box) * hc_value_bytes(recorder->simulation->advector.precision);
    const int field = variable - recorder->first;
    return (char *)copy_of(recorder, tile->index, field)->memory + field % HC_EXCERPT_FIELDS * bytes;
}

bool hc_recorder_flush(struct hc_recorder *recorder, GError **error)
{
    if (!recorder->count)
        return true;
    const struct hc_tiles *tiles = recorder->simulation->tiles;
    for (int i = 0; i < tiles->count; i++)
        for (int field = 0; field < recorder->count; field += HC_EXCERPT_FIELDS)
            hc_store_acquire(copy_of(recorder, i, field));
    hc_tasks_check(error);
    const bool written = hc_output_write(recorder->output, recorder->time, tiles, recorder->first, recorder->count,
                                         values_of, recorder, error);
    for (int i = 0; i < tiles->count; i++)
        for (int field = 0; field < recorder->count; field += HC_EXCERPT_FIELDS)
            hc_store_release(copy_of(recorder, i, field));
    recorder->count = 0;
    return written;
}

/* For species, in the output's units. */
static struct hc_excerpt excerpt_in_units(const struct hc_recorder *recorder)
{
    const bool in_ppb = recorder->selection->in_ppb;
    return (struct hc_excerpt){.scale = in_ppb ? 1e9 : 1,
                               .unit = in_ppb ? 0 : hc_simulation_density_field(recorder->simulation)};
}

void hc_recorder_add_to_means(const struct hc_recorder *recorder, double time, double step_seconds)
{
    const struct hc_advector *advector = &recorder->simulation->advector;
    const GArray *means = recorder->selection->means;
    for (int first = 0; first < (int)means->len; first += HC_EXCERPT_FIELDS) {
        struct hc_excerpt excerpt = excerpt_in_units(recorder);
        excerpt.scale *= step_seconds / 2;
        excerpt.keep = time > recorder->means_begin;
        excerpt.first = hc_simulation_mean_field(recorder->simulation, first);
        excerpt.count = MIN((int)means->len - first, HC_EXCERPT_FIELDS);
        for (int i = 0; i < excerpt.count; i++)
            excerpt.fields[i] = HC_FIRST_TRACER + g_array_index(means, int, first + i);
        for (int i = 0; i < advector->tiles->count; i++) {
            excerpt.shape = hc_tile_shape(&advector->tiles->own[i], advector->fields);
            hc_average_submit(excerpt, advector->isa, advector->precision, &advector->tiles->own[i]);
        }
    }
}

struct air_copying {
    struct hc_air_view view;
    struct hc_direction sun;
    struct hc_box box;
    enum hc_precision precision;
    enum hc_air_output output;
    int field; /* of the copy */
};

static void copy_air(void *const buffers[], const void *arguments)
{
    const struct air_copying *job = arguments;
    const int *origin = job->box.origin, *cells = job->box.cells, columns = cells[HC_X] * cells[HC_Y];
    for (int i = 0; i < columns; i++) {
        int at[3] = {origin[HC_X] + i % cells[HC_X], origin[HC_Y] + i / cells[HC_X], 0};
        const struct hc_air_column column = hc_air_column(job->view.air, at[HC_X], at[HC_Y]);
        const double cos_zenith = hc_cosine_between(job->sun, hc_zenith_at(column.latitude, column.longitude));
        for (; at[HC_Z] < cells[HC_Z]; at[HC_Z]++) {
            const struct hc_air_cell cell = hc_air_cell(&job->view, at);
            const double values[] = {[HC_OUT_HEIGHT] = cell.height,           [HC_OUT_MOLES] = cell.air,
                                     [HC_OUT_TEMPERATURE] = cell.temperature, [HC_OUT_PRESSURE] = cell.pressure,
                                     [HC_OUT_DENSITY] = cell.density,         [HC_OUT_WATER] = cell.water,
                                     [HC_OUT_COS_ZENITH] = cos_zenith};
            hc_value_set(job->precision, buffers[0], ((size_t)job->field * cells[HC_Z] + at[HC_Z]) * columns + i,
                         values[job->output]);
        }
    }
    hc_air_release(&job->view);
}

static void submit_air(const struct hc_recorder *recorder, enum hc_air_output output, int field)
{
    static const struct hc_codelet codelet = {"air", HC_PHASE_OUTPUT, 3e-8, copy_air, NULL};
    const struct hc_simulation *simulation = recorder->simulation;
    for (int i = 0; i < simulation->tiles->count; i++) {
        const struct hc_tile *tile = &simulation->tiles->own[i];
        const struct air_copying job = {hc_air_view(simulation->air, recorder->time),
                                        hc_sun_at(simulation->setting->date + recorder->time),
                                        tile->box,
                                        simulation->advector.precision,
                                        output,
                                        field % HC_EXCERPT_FIELDS};
        hc_task_submit(
            &(struct hc_task){.codelet = &codelet,
                              .arguments = &job,
                              .argument_bytes = sizeof job,
                              .data = {{copy_of(recorder, i, field)->handle, job.field ? STARPU_RW : STARPU_W}},
                              .work = (double)hc_box_cells(tile->box)});
    }
}

/* From that field of the batch on, as many variables as are of one kind and fit one copy. Returns how many. */
static int submit_copies(const struct hc_recorder *recorder, int field)
{
    const struct hc_selection *selection = recorder->selection;
    const struct hc_advector *advector = &recorder->simulation->advector;
    const int variable = recorder->first + field, mean = variable - (int)selection->species->len;
    if (mean >= (int)selection->means->len) {
        submit_air(recorder, g_array_index(selection->air, int, mean - selection->means->len), field);
        return 1;
    }
    /* A mean over no time is the value itself. */
    const double seconds = mean < 0 ? 0 : recorder->time - recorder->means_begin;
    const GArray *list = mean < 0 ? selection->species : selection->means;
    const int item = mean < 0 ? variable : mean;
    struct hc_excerpt excerpt = seconds > 0 ? (struct hc_excerpt){.scale = 1 / seconds} : excerpt_in_units(recorder);
    excerpt.first = field % HC_EXCERPT_FIELDS;
    excerpt.count = MIN(MIN(recorder->count - field, (int)list->len - item), HC_EXCERPT_FIELDS - excerpt.first);
    for (int i = 0; i < excerpt.count; i++)
        excerpt.fields[i] = seconds > 0 ? hc_simulation_mean_field(recorder->simulation, item + i)
                                        : HC_FIRST_TRACER + g_array_index(list, int, item + i);
    for (int i = 0; i < advector->tiles->count; i++) {
        excerpt.shape = hc_tile_shape(&advector->tiles->own[i], advector->fields);
        hc_snapshot_submit(excerpt, advector->isa, advector->precision, &advector->tiles->own[i],
                           copy_of(recorder, i, field));
    }
    return excerpt.count;
}

/* In batches, so that the copies stay small. Only the last is written while the workers go on, so that one is full. */
bool hc_recorder_submit(struct hc_recorder *recorder, double time, GError **error)
{
    if (!recorder->output || time == (recorder->count ? recorder->time : hc_output_last_time(recorder->output)))
        return true;
    const int variables = hc_selection_count(recorder->selection);
    for (int left = variables; left > 0; left -= recorder->count) {
        if (!hc_recorder_flush(recorder, error))
            return false;
        hc_output_begin_means(recorder->output, recorder->means_begin);
        recorder->time = time;
        recorder->first = variables - left;
        recorder->count = (left - 1) % recorder->fields + 1;
        for (int field = 0; field < recorder->count;)
            field += submit_copies(recorder, field);
    }
    return true;
}

bool hc_recorder_close(struct hc_recorder *recorder, GError **error)
{
    for (struct hc_copies *copies = recorder->copies; copies && copies->stores[0].memory; copies++)
        for (int i = 0; i < HC_MOST_COPIES; i++)
            hc_store_destroy(&copies->stores[i]);
    g_clear_pointer(&recorder->copies, g_free);
    return hc_output_close(g_steal_pointer(&recorder->output), error);
}
