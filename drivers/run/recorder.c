#include "drivers/run/recorder.h"

#include "codelets/snapshot.h"
#include "runtime/job.h"

int hc_recorder_fields(const GArray *species, int carried)
{
    return MIN((int)species->len, HC_EXCERPT_FIELDS * CLAMP(carried / 4 / HC_EXCERPT_FIELDS, 1, HC_MOST_COPIES));
}

/* CF's names for the species that every mechanism names alike. */
static const char *standard_name(const char *species)
{
    static const char *const names[][2] = {
        {"O3", "mole_fraction_of_ozone_in_air"},
        {"NO", "mole_fraction_of_nitrogen_monoxide_in_air"},
        {"NO2", "mole_fraction_of_nitrogen_dioxide_in_air"},
        {"HNO3", "mole_fraction_of_nitric_acid_in_air"},
        {"HCHO", "mole_fraction_of_formaldehyde_in_air"},
        {"CO", "mole_fraction_of_carbon_monoxide_in_air"},
        {"SO2", "mole_fraction_of_sulfur_dioxide_in_air"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        if (g_str_equal(species, names[i][0]))
            return names[i][1];
    return NULL;
}

static struct hc_output *open_output(const char *path, const struct hc_simulation *simulation,
                                     const struct hc_mechanism *mechanism, const GArray *species, double from,
                                     GError **error)
{
    const struct hc_case *setting = simulation->setting;
    g_autofree struct hc_output_variable *variables = g_new(struct hc_output_variable, species->len);
    for (guint i = 0; i < species->len; i++) {
        const char *name = hc_mechanism_species_name(mechanism, g_array_index(species, int, i));
        variables[i] = (struct hc_output_variable){name, "ppb", standard_name(name)};
    }
    const int start = (int)setting->start;
    g_autofree char *time_units =
        g_strdup_printf("seconds since %s %02d:%02d:%02d", setting->day, start / 3600, start / 60 % 60, start % 60);
    struct hc_output_layout layout = {
        .length_units = "m",
        .time_units = time_units,
        .precision = simulation->advector.precision,
        .variables = variables,
        .variable_count = (int)species->len,
        .records = 1 + ceil((setting->duration - from) / MAX(setting->every, setting->step)),
        .attributes = (const char *[]){"title", setting->title, "mechanism", setting->mechanism, NULL}};
    memcpy(layout.cells, simulation->air->cells, sizeof layout.cells);
    memcpy(layout.spacing, simulation->air->spacing, sizeof layout.spacing);
    return hc_output_open(path, &layout, error);
}

static struct hc_store *copy_of(const struct hc_recorder *recorder, int tile, int field)
{
    return &recorder->copies[tile].stores[field / HC_EXCERPT_FIELDS];
}

bool hc_recorder_open(struct hc_recorder *recorder, const char *path, const struct hc_simulation *simulation,
                      const struct hc_mechanism *mechanism, const GArray *species, double from, GError **error)
{
    const struct hc_tiles *tiles = simulation->tiles;
    *recorder = (struct hc_recorder){open_output(path, simulation, mechanism, species, from, error), simulation,
                                     species, hc_recorder_fields(species, simulation->composition->species),
                                     .copies = g_new0(struct hc_copies, tiles->count + 1)};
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

static void submit_copies(const struct hc_recorder *recorder, int field)
{
    const struct hc_advector *advector = &recorder->simulation->advector;
    struct hc_excerpt excerpt = {.scale = 1e9, .count = MIN(recorder->count - field, HC_EXCERPT_FIELDS)};
    for (int i = 0; i < excerpt.count; i++)
        excerpt.fields[i] = HC_FIRST_TRACER + g_array_index(recorder->species, int, recorder->first + field + i);
    for (int i = 0; i < advector->tiles->count; i++) {
        excerpt.shape = hc_tile_shape(&advector->tiles->own[i], advector->fields);
        hc_snapshot_submit(excerpt, advector->isa, advector->precision, &advector->tiles->own[i],
                           copy_of(recorder, i, field));
    }
}

/* In batches, so that the copies stay small. Only the last is written while the workers go on, so that one is full. */
bool hc_recorder_submit(struct hc_recorder *recorder, double time, GError **error)
{
    if (!recorder->output || time == (recorder->count ? recorder->time : hc_output_last_time(recorder->output)))
        return true;
    for (int left = (int)recorder->species->len; left > 0; left -= recorder->count) {
        if (!hc_recorder_flush(recorder, error))
            return false;
        recorder->time = time;
        recorder->first = (int)recorder->species->len - left;
        recorder->count = (left - 1) % recorder->fields + 1;
        for (int field = 0; field < recorder->count; field += HC_EXCERPT_FIELDS)
            submit_copies(recorder, field);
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
