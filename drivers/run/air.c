#define HC_LANES 1
#include "drivers/run/air.h"

#include "ppm/transport.h"
#include "runtime/job.h"

#define DEGREE (G_PI / 180)

void hc_air_open_box(struct hc_air *air, const struct hc_case *setting, const int cells[3], double latitude,
                     double longitude)
{
    *air = (struct hc_air){.kind = HC_GRID_BOX,
                           .ends = {{HC_OPEN, HC_OPEN}, {HC_OPEN, HC_OPEN}, {HC_WALL, HC_WALL}},
                           .start = NAN,
                           .first = -INFINITY,
                           .last = INFINITY,
                           .steady = true,
                           .box = g_new(struct hc_atmosphere, 1),
                           .middle = {latitude, longitude}};
    hc_atmosphere_init(air->box, setting, cells);
    memcpy(air->cells, cells, sizeof air->cells);
    memcpy(air->spacing, air->box->spacing, sizeof air->spacing);
}

bool hc_air_open_weather(struct hc_air *air G_GNUC_UNUSED, const struct hc_yaml *section G_GNUC_UNUSED,
                         const char *const *files G_GNUC_UNUSED, GError **error)
{
    return hc_fail(error, HC_BAD_INPUT, "weather files cannot be read yet");
}

void hc_air_close(struct hc_air *air)
{
    if (air->box)
        hc_atmosphere_clear(air->box);
    g_free(air->box);
    *air = (struct hc_air){0};
}

/* A box lies on the plate carree that is true at its middle. */
static double metres_per_degree(const struct hc_air *air, int axis)
{
    return HC_EARTH_RADIUS * DEGREE * (axis == HC_X ? hc_cos(air->middle[0] * DEGREE) : 1);
}

struct hc_air_column hc_air_column(const struct hc_air *air, int x, int y)
{
    const double *size = air->box->setting->size, *spacing = air->spacing;
    const double east = (x + 0.5) * spacing[HC_X], north = (y + 0.5) * spacing[HC_Y];
    return (struct hc_air_column){.area = spacing[HC_X] * spacing[HC_Y],
                                  .latitude = air->middle[0] + (north - size[HC_Y] / 2) / metres_per_degree(air, HC_Y),
                                  .longitude = air->middle[1] + (east - size[HC_X] / 2) / metres_per_degree(air, HC_X),
                                  .centre = {east, north}};
}

bool hc_air_locate(const struct hc_air *air, double latitude, double longitude, int column[2])
{
    const double degrees[2] = {remainder(longitude - air->middle[1], 360), latitude - air->middle[0]};
    for (int axis = HC_X; axis <= HC_Y; axis++) {
        const double place = degrees[axis] * metres_per_degree(air, axis) / air->spacing[axis] + air->cells[axis] / 2.;
        if (!(place >= 0 && place <= air->cells[axis]))
            return false;
        column[axis] = MIN((int)place, air->cells[axis] - 1);
    }
    return true;
}

struct hc_air_view hc_air_view(const struct hc_air *air, const struct hc_tile *tile G_GNUC_UNUSED,
                               double time G_GNUC_UNUSED)
{
    return (struct hc_air_view){.air = air};
}

void hc_air_release(const struct hc_air_view *view G_GNUC_UNUSED)
{
}

struct hc_air_cell hc_air_cell(const struct hc_air_view *view, const int at[3])
{
    const double *spacing = view->air->spacing;
    const struct hc_layer *layer = &view->air->box->layers[at[HC_Z]];
    return (struct hc_air_cell){.air = layer->air * spacing[HC_X] * spacing[HC_Y],
                                .bottom = at[HC_Z] * spacing[HC_Z],
                                .height = (at[HC_Z] + 0.5) * spacing[HC_Z],
                                .top = (at[HC_Z] + 1) * spacing[HC_Z],
                                .temperature = layer->temperature,
                                .pressure = layer->pressure,
                                .density = layer->density,
                                .water = layer->water};
}

struct filling {
    const struct hc_air *air;
    const struct hc_advector *advector;
    struct hc_box box;
    double *steps_needed;
};

static void put(void *array, enum hc_precision precision, size_t offset, double value)
{
    if (precision == HC_SINGLE)
        ((float *)array)[offset] = (float)value;
    else
        ((double *)array)[offset] = value;
}

static void fill_box_winds(void *const buffers[], const void *arguments)
{
    const struct filling *filling = arguments;
    const int *origin = filling->box.origin, *cells = filling->box.cells;
    const struct hc_shape shape = {{cells[HC_X], cells[HC_Y], cells[HC_Z]}, 1};
    const enum hc_precision precision = filling->advector->precision;
    const struct hc_air_view view = {.air = filling->air};
    g_autofree void *air = g_malloc_n(hc_state_size(shape), hc_value_bytes(precision));

    /* One past the last cell along an axis lies that axis's last face. */
    for (int z = 0; z <= cells[HC_Z]; z++)
        for (int y = 0; y <= cells[HC_Y]; y++)
            for (int x = 0; x <= cells[HC_X]; x++) {
                const int at[3] = {origin[HC_X] + x, origin[HC_Y] + y, origin[HC_Z] + z};
                const bool past[3] = {x == cells[HC_X], y == cells[HC_Y], z == cells[HC_Z]};
                const int pasts = past[HC_X] + past[HC_Y] + past[HC_Z];
                if (pasts == 0)
                    put(air, precision, hc_cell_offset(shape, HC_AIR, x, y, z), hc_air_cell(&view, at).air);
                for (int axis = HC_X; axis <= HC_Z; axis++)
                    if (pasts == past[axis])
                        put(buffers[0], precision, hc_flux_offset(shape, axis, x, y, z),
                            hc_atmosphere_flux(filling->air->box, axis, at));
            }
    *filling->steps_needed = hc_transport_kernels(filling->advector->isa, precision)
                                 ->steps_needed(shape, air, buffers[0], filling->air->step);
}

bool hc_air_start(struct hc_air *air, struct hc_advector *advector, double step, double duration G_GNUC_UNUSED,
                  GError **error)
{
    static const struct hc_codelet codelet = {"winds", HC_PHASE_OTHER, 5e-8, fill_box_winds, NULL};
    const struct hc_tiles *tiles = advector->tiles;
    g_autofree double *steps_needed = g_new(double, tiles->count);
    air->step = step;
    for (int i = 0; i < tiles->count; i++) {
        const struct filling filling = {air, advector, tiles->own[i].box, &steps_needed[i]};
        hc_task_submit(&(struct hc_task){.codelet = &codelet,
                                         .arguments = &filling,
                                         .argument_bytes = sizeof filling,
                                         .data = {{advector->each[i].flux.handle, STARPU_RW}},
                                         .work = (double)hc_box_cells(filling.box)});
    }
    hc_tasks_wait();
    air->steps_needed = 0;
    for (int i = 0; i < tiles->count; i++)
        air->steps_needed = MAX(air->steps_needed, steps_needed[i]);
    air->steps_needed = hc_job_max(air->steps_needed);
    air->sweeps = (double)HC_PASSES * hc_transport_pairs(air->steps_needed);
    return air->sweeps > 0 ||
           hc_fail(error, HC_BAD_INPUT,
                   "a step of %g s is far too long for these winds and cells; use a shorter --step", step);
}

void hc_air_digest(const struct hc_air *air G_GNUC_UNUSED, GChecksum *digest G_GNUC_UNUSED)
{
}

bool hc_air_load(struct hc_air *air G_GNUC_UNUSED, const struct hc_tiles *tiles G_GNUC_UNUSED,
                 double from G_GNUC_UNUSED, double to G_GNUC_UNUSED, GError **error G_GNUC_UNUSED)
{
    return true;
}

bool hc_air_submit_step(struct hc_air *air, struct hc_advector *advector, double time G_GNUC_UNUSED, double seconds,
                        GError **error G_GNUC_UNUSED)
{
    hc_advector_submit(advector, seconds, hc_transport_pairs(air->steps_needed * (seconds / air->step)));
    return true;
}
