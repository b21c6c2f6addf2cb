#include "atmosphere/coordinate.h"

#include <math.h>

#include "formats/units.h"

#define NOISE 0.01 /* of a cell's width: more than coordinates lose in single precision */

static bool is_coordinate(const struct hc_variable *variable, const char *const *names, const char *direction)
{
    g_autofree char *units = hc_variable_text(variable, "units");
    g_autofree char *standard_name = hc_variable_text(variable, "standard_name");
    g_autofree char *form = g_strdup_printf("^degrees?[ _]?(%c|%s)$", direction[0], direction);
    /* A rotated or projected grid's coordinates may have the usual names too. */
    if ((standard_name && g_regex_match_simple("^(grid|projection)_", standard_name, G_REGEX_RAW, 0)) ||
        (units && (g_str_has_prefix(units, "rad") || hc_units_factor(units, "m", &(double){0}))))
        return false;
    return hc_variable_says(variable, "standard_name", names[0]) || hc_name_among(variable->name, names) ||
           (units && g_regex_match_simple(form, units, G_REGEX_CASELESS | G_REGEX_RAW, 0));
}

bool hc_is_latitude(const struct hc_variable *variable)
{
    return is_coordinate(variable, HC_NAMES("latitude", "lat"), "north");
}

bool hc_is_longitude(const struct hc_variable *variable)
{
    return is_coordinate(variable, HC_NAMES("longitude", "lon"), "east");
}

static bool read_centres(struct hc_coordinate *coordinate, const struct hc_variable *variable, bool of_longitude,
                         GError **error)
{
    double *centres = coordinate->centres = hc_variable_read(variable, NULL, NULL, error);
    if (!centres)
        return false;
    const int count = coordinate->count = (int)variable->lengths[0];
    for (int i = 1; i < count && of_longitude; i++)
        if (fabs(centres[i] - centres[i - 1]) > 180)
            centres[i] -= 360 * round((centres[i] - centres[i - 1]) / 360);
    coordinate->reversed = centres[0] > centres[count - 1];
    for (int i = 0; i < count / 2 && coordinate->reversed; i++) {
        const double kept = centres[i];
        centres[i] = centres[count - 1 - i];
        centres[count - 1 - i] = kept;
    }
    for (int i = 0; i < count; i++)
        if (!(fabs(centres[i]) <= (of_longitude ? 1000 : 90.001)) || (i > 0 && centres[i] <= centres[i - 1]))
            return hc_variable_refuse(error, variable, "must hold degrees of %s in order, and holds %g",
                                      of_longitude ? "longitude" : "latitude", centres[i]);
    if (of_longitude && count > 2 && fabs(centres[count - 1] - centres[0] - 360) < NOISE * (centres[1] - centres[0]))
        coordinate->count--;
    return true;
}

/* False if the variable names none, or on an error. */
static bool read_bounds(struct hc_coordinate *coordinate, const struct hc_variable *variable, GError **error)
{
    g_autofree char *name = hc_variable_text(variable, "bounds");
    struct hc_variable bounds;
    if (!name || !hc_variable_named(variable->dataset, name, &bounds) || bounds.rank != 2 ||
        bounds.lengths[0] != variable->lengths[0] || bounds.lengths[1] != 2)
        return false;
    g_autofree double *pairs = hc_variable_read(&bounds, NULL, NULL, error);
    for (int i = 0; pairs && i < coordinate->count; i++) {
        const double *pair = pairs + 2 * (coordinate->reversed ? bounds.lengths[0] - 1 - i : (size_t)i);
        const double centre = coordinate->centres[i], one = pair[0] - 360 * round((pair[0] - centre) / 360);
        const double other = pair[1] - 360 * round((pair[1] - centre) / 360);
        const double low = MIN(one, other), high = MAX(one, other), slack = NOISE * (high - low);
        if (!(one + other == low + high && low < high && low - slack <= centre && centre <= high + slack) ||
            (i > 0 && fabs(low - coordinate->edges[i]) > slack))
            return hc_variable_refuse(error, &bounds, "must give cells that touch, and does not at %g", centre);
        coordinate->edges[i] = low;
        coordinate->edges[i + 1] = high;
    }
    return pairs != NULL;
}

static bool read_coordinate(struct hc_coordinate *coordinate, const struct hc_variable *variable, bool of_longitude,
                            GError **error)
{
    if (!read_centres(coordinate, variable, of_longitude, error))
        return false;
    const int count = coordinate->count;
    const double *centres = coordinate->centres;
    double *edges = coordinate->edges = g_new0(double, count + 1);
    if (read_bounds(coordinate, variable, error) || *error)
        return !*error;
    if (count < 2)
        return hc_variable_refuse(error, variable, "has one value and no bounds, so its cell has no width");
    for (int i = 1; i < count; i++)
        edges[i] = (centres[i - 1] + centres[i]) / 2;
    edges[0] = 2 * centres[0] - edges[1];
    edges[count] = 2 * centres[count - 1] - edges[count - 1];
    return true;
}

static bool settle_longitudes(struct hc_coordinate *coordinate, const struct hc_variable *variable, GError **error)
{
    const int count = coordinate->count;
    double *edges = coordinate->edges, span = edges[count] - edges[0];
    const double slack = NOISE * span / count;
    if (span > 360 + slack)
        return hc_variable_refuse(error, variable, "spans %g degrees, so its cells overlap", span);
    coordinate->periodic = span >= 360 - slack;
    span = coordinate->periodic ? 360 : span;
    coordinate->even = true;
    for (int i = 0; i <= count; i++)
        coordinate->even &= fabs(edges[i] - (edges[0] + span * i / count)) <= slack;
    for (int i = coordinate->even ? 1 : count; i <= count; i++)
        edges[i] = edges[0] + span * i / count;
    return true;
}

/* A Gaussian grid's last row lies 0.77 of a step from the pole, and its cells reach it. */
static void settle_latitudes(struct hc_coordinate *coordinate, bool around)
{
    const int last = coordinate->count - 1;
    const double *centres = coordinate->centres;
    for (int i = 0; i <= coordinate->count; i++)
        coordinate->edges[i] = CLAMP(coordinate->edges[i], -90, 90);
    if (around && last > 0 && centres[0] + 90 < 0.9 * (centres[1] - centres[0]))
        coordinate->edges[0] = -90;
    if (around && last > 0 && 90 - centres[last] < 0.9 * (centres[last] - centres[last - 1]))
        coordinate->edges[last + 1] = 90;
}

bool hc_coordinates_read(const struct hc_variable *longitude, const struct hc_variable *latitude,
                         struct hc_coordinate coordinates[2], GError **error)
{
    if (!read_coordinate(&coordinates[0], longitude, true, error) ||
        !settle_longitudes(&coordinates[0], longitude, error) ||
        !read_coordinate(&coordinates[1], latitude, false, error))
        return false;
    settle_latitudes(&coordinates[1], coordinates[0].periodic);
    return true;
}

void hc_coordinate_clear(struct hc_coordinate *coordinate)
{
    g_clear_pointer(&coordinate->centres, g_free);
    g_clear_pointer(&coordinate->edges, g_free);
}

int hc_last_at_most(const double *values, int count, double value)
{
    int low = 0;
    for (int high = count; high - low > 1;) {
        const int middle = (low + high) / 2;
        *(values[middle] <= value ? &low : &high) = middle;
    }
    return low;
}
