/* The variables, coordinates and attributes of a run's netCDF file. */
#include <math.h>

#include "drivers/run/recorder.h"
#include "formats/dates.h"
#include "runtime/job.h"

static double *axis_values(const struct hc_air *air, int axis)
{
    double *values = g_new(double, air->cells[axis]);
    for (int i = 0; i < air->cells[axis]; i++) {
        if (axis == HC_Z) {
            values[i] = air->levels ? air->levels[i] / 100 : i + 1;
            continue;
        }
        const struct hc_air_column column = hc_air_column(air, axis == HC_X ? i : 0, axis == HC_Y ? i : 0);
        values[i] = air->kind != HC_GRID_SPHERE ? column.centre[axis]
                    : axis == HC_X              ? column.longitude
                                                : column.latitude;
    }
    return values;
}

static struct hc_output_variable about_axis(const struct hc_air *air, int axis)
{
    static const struct hc_output_variable on_sphere[] = {{"longitude", "degrees_east", "longitude"},
                                                          {"latitude", "degrees_north", "latitude"},
                                                          {"pressure over ground at sea level", "hPa", NULL}};
    static const struct hc_output_variable on_map[] = {{"x on the map", "m", "projection_x_coordinate"},
                                                       {"y on the map", "m", "projection_y_coordinate"},
                                                       {"layer, from the ground up", "1", "model_level_number"}};
    return (axis == HC_Z ? air->levels != NULL : air->kind == HC_GRID_SPHERE) ? on_sphere[axis] : on_map[axis];
}

static double *maps_of(const struct hc_air *air)
{
    const size_t columns = (size_t)air->cells[HC_X] * air->cells[HC_Y];
    double *maps = g_new(double, HC_MAPS *columns);
    for (size_t i = 0; i < columns; i++) {
        const struct hc_air_column column =
            hc_air_column(air, (int)(i % air->cells[HC_X]), (int)(i / air->cells[HC_X]));
        maps[HC_MAP_LATITUDE * columns + i] = column.latitude;
        maps[HC_MAP_LONGITUDE * columns + i] = column.longitude;
        maps[HC_MAP_AREA * columns + i] = column.area;
    }
    return maps;
}

struct hc_output *hc_recorder_open_file(const struct hc_recorder *recorder, const char *path, double from,
                                        GError **error)
{
    const struct hc_selection *selection = recorder->selection;
    const struct hc_case *setting = recorder->simulation->setting;
    const struct hc_air *air = recorder->simulation->air;
    g_autofree struct hc_output_variable *variables = g_new(struct hc_output_variable, hc_selection_count(selection));
    for (int i = 0; i < hc_selection_count(selection); i++)
        variables[i] = hc_selection_variable(selection, i);
    g_autofree char *time_units = g_strconcat("seconds since ", hc_spell_date(setting->date).text, NULL);
    g_autofree char *text = hc_case_text(setting, false);
    /* The main job's box has no place on Earth that matters. */
    const bool mapped = !air->box || recorder->simulation->columns.needed;
    g_autofree double *maps = mapped && hc_job.rank == 0 ? maps_of(air) : NULL;
    struct hc_output_layout layout = {
        .length_units = "m",
        .time_units = time_units,
        .precision = recorder->simulation->advector.precision,
        .variables = variables,
        .variable_count = hc_selection_count(selection),
        .records = 1 + ceil((setting->duration - from) / MAX(setting->every, setting->step)),
        .attributes = (const char *[]){"title", setting->title, "mechanism", setting->mechanism, "case", text, NULL},
        .mapped = mapped,
        .maps = maps,
        .first_mean = (int)selection->species->len,
        .mean_count = (int)selection->means->len};
    memcpy(layout.cells, air->cells, sizeof layout.cells);
    memcpy(layout.spacing, air->spacing, sizeof layout.spacing);
    g_autoptr(GPtrArray) axes = g_ptr_array_new_with_free_func(g_free);
    for (int axis = HC_X; axis <= HC_Z && !air->box; axis++) {
        g_ptr_array_add(axes, axis_values(air, axis));
        layout.axes[axis] = (struct hc_output_axis){axes->pdata[axis], about_axis(air, axis), air->levels != NULL};
    }
    return hc_output_open(path, &layout, error);
}
