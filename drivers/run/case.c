#include "drivers/run/case.h"

#include <math.h>

#include "base/number.h"
#include "drivers/run/case_flags.h"
#include "formats/dates.h"
#include "formats/units.h"

#define DAY 86400.
#define UNDATED_START "2000-06-21 11:00:00"
#define STEADY_DURATION (DAY / 4)
enum { MOST_VALUES = 50000 };

static void read_measure(const struct hc_yaml *node, const char *name, const char *unit, enum hc_range range,
                         double *value, GError **error)
{
    char *end = NULL;
    const double number = node->kind == HC_YAML_SCALAR ? g_ascii_strtod(node->text, &end) : 0;
    const char *written = end && end != node->text ? end + strspn(end, " ") : "";
    double plain = 0;
    const bool is_fortran = *written && hc_parse_number(name, node->text, &plain, NULL);
    if (!g_ascii_isalpha(*written) && *written != '%' && (guchar)*written < 128) {
        hc_read_numbers(node, name, range, 1, 1, value, error);
        return;
    }
    /* To UDUNITS, a ratio of masses is just a number. */
    const bool by_mass = strchr(written, 'g') && (g_str_equal(unit, "ppb") || g_str_equal(unit, "1"));
    struct hc_conversion to = {1, 0};
    if (!is_fortran && (by_mass || !hc_units_convert(written, unit, &to)))
        hc_yaml_refuse(error, node, "%s is in %s, and '%.80s' cannot be converted to that", name,
                       g_str_equal(unit, "1") ? "mol mol-1" : unit, written);
    struct hc_decimal converted = hc_spell_number(is_fortran ? plain : number * to.scale + to.offset);
    hc_read_numbers(&(struct hc_yaml){HC_YAML_SCALAR, node->place, .text = converted.text}, name, range, 1, 1, value,
                    error);
}

void hc_read_measures(const struct hc_yaml *node, const char *name, const char *unit, enum hc_range range, int count,
                      double *values, GError **error)
{
    const int given = hc_item_count(node);
    if (node && given != 1 && given != count)
        hc_yaml_refuse(error, node, "%s needs %d number%s, not %d", name, count, count == 1 ? "" : "s", given);
    for (int i = 0; node && i < count && !*error; i++)
        read_measure(hc_item(node, MIN(i, given - 1)), name, unit, range, &values[i], error);
}

struct hc_keys hc_case_section(const struct hc_case *setting, const char *path, const char *const *known,
                               GError **error)
{
    return hc_keys_open(hc_tree_find(setting->tree, path), strchr(path, '/') ? strrchr(path, '/') + 1 : path, known,
                        error);
}

const struct hc_yaml *hc_given(const struct hc_keys *keys, const char *key)
{
    const struct hc_yaml *node = hc_key(keys, key);
    return hc_is_none(node) ? NULL : node;
}

/* A number of the case that cannot be dropped. */
struct number {
    const char *key, *unit;
    enum hc_range range;
    int count;
    double *values;
};

/* Of a section that has only these, up to a NULL key, and those others. */
static void read_numbers(const struct hc_case *setting, const char *section, const struct number *numbers,
                         const char *const *others, GError **error)
{
    g_autoptr(GPtrArray) known = g_ptr_array_new();
    for (const struct number *number = numbers; number->key; number++)
        g_ptr_array_add(known, (char *)number->key);
    while (others && *others)
        g_ptr_array_add(known, (char *)*others++);
    g_ptr_array_add(known, NULL);
    const struct hc_keys keys =
        hc_keys_open(hc_yaml_find(setting->tree, section), section, (const char *const *)known->pdata, error);
    for (const struct number *number = numbers; number->key; number++)
        hc_read_measures(hc_yaml_require(keys.map, number->key, error), number->key, number->unit, number->range,
                         number->count, number->values, error);
}

static void read_box(struct hc_case *c, GError **error)
{
    double cells[3] = {1, 1, 1};
    read_numbers(c, "grid",
                 (struct number[]){{"cells", "count", HC_COUNT, 3, cells},
                                   {"size", "m", HC_POSITIVE, 3, c->box.size},
                                   {"place", "degree", HC_ANY, 2, c->box.place},
                                   {0}},
                 NULL, error);
    read_numbers(c, "air",
                 (struct number[]){{"temperature", "K", HC_POSITIVE, 1, &c->box.air.temperature},
                                   {"lapse_rate", "K m-1", HC_ANY, 1, &c->box.air.lapse_rate},
                                   {"pressure", "Pa", HC_POSITIVE, 1, &c->box.air.pressure},
                                   {"water", "1", HC_FROM_0_TO_1, 1, &c->box.air.water},
                                   {"water_height", "m", HC_POSITIVE, 1, &c->box.air.water_height},
                                   {0}},
                 NULL, error);
    read_numbers(c, "wind",
                 (struct number[]){{"speed", "m s-1", HC_NOT_NEGATIVE, 2, c->box.wind.speed},
                                   {"heading", "degree", HC_ANY, 2, c->box.wind.heading},
                                   {"meander", "m", HC_ANY, 1, &c->box.wind.meander},
                                   {"wavelength", "m", HC_POSITIVE, 1, &c->box.wind.wavelength},
                                   {"updraft", "m s-1", HC_ANY, 1, &c->box.wind.updraft},
                                   {0}},
                 NULL, error);
    for (int axis = 0; axis < 3 && !*error; axis++)
        c->box.cells[axis] = (int)cells[axis];
    const struct hc_yaml *place = hc_tree_find(c->tree, "grid/place");
    if (hc_item_count(place) != 2 || fabs(c->box.place[0]) > 85 || fabs(c->box.place[1]) > 360)
        hc_yaml_refuse(error, place, "place needs [latitude, longitude], within 85 and 360 degrees of 0");
    const double top = c->box.air.temperature - c->box.air.lapse_rate * c->box.size[2];
    const struct hc_yaml *air = hc_tree_find(c->tree, "air");
    if (MIN(top, c->box.air.temperature) < 100)
        hc_yaml_refuse(error, hc_is_built_in(air) ? hc_tree_find(c->tree, "grid") : air,
                       "the air would have %.4g K on the ground and %.4g K at the top, and needs at least 100 K",
                       c->box.air.temperature, top);
}

static void read_city(struct hc_case *c, GError **error)
{
    static const char *const tables[] = {"excess", "emits", NULL};
    const struct hc_yaml *city = hc_tree_find(c->tree, "city");
    c->box.city.centre[0] = c->box.size[0] / 2;
    c->box.city.centre[1] = c->box.size[1] / 2;
    c->box.city.radius = c->box.city.source_depth = c->box.city.dome_depth = 1;
    if (!city)
        return;
    const struct number numbers[] = {{"centre", "m", HC_ANY, 2, c->box.city.centre},
                                     {"source_depth", "m", HC_POSITIVE, 1, &c->box.city.source_depth},
                                     {"dome_depth", "m", HC_POSITIVE, 1, &c->box.city.dome_depth},
                                     {"radius", "m", HC_POSITIVE, 1, &c->box.city.radius},
                                     {0}};
    if (c->weather) {
        for (const char *const *key = (const char *[]){"centre", "source_depth", "dome_depth", "excess", NULL}; *key;
             key++)
            if (hc_is_none(hc_yaml_find(city, *key)))
                hc_yaml_set((struct hc_yaml *)city, *key, NULL);
        read_numbers(c, "city", numbers + 3, (const char *[]){"place", "emits", NULL}, error);
        return;
    }
    read_numbers(c, "city", numbers, tables, error);
    const double *centre = c->box.city.centre, radius = c->box.city.radius;
    if (centre[0] < radius || centre[0] + radius > c->box.size[0] || centre[1] < radius ||
        centre[1] + radius > c->box.size[1] || c->box.city.source_depth > c->box.size[2])
        hc_yaml_refuse(error, hc_is_built_in(city) ? hc_tree_find(c->tree, "grid/size") : city,
                       "the city, %g m around [%g, %g] and %g m deep, must lie within the grid; move it, or write "
                       "`city: none`",
                       radius, centre[0], centre[1], c->box.city.source_depth);
}

static void read_mixing(struct hc_case *c, GError **error)
{
    const struct hc_yaml *node = hc_tree_find(c->tree, "mixing");
    struct hc_mixing *mixing = &c->mixing;
    *mixing = (struct hc_mixing){.on = node != NULL, .depth = {1, 1}};
    if (node && node->kind == HC_YAML_SCALAR)
        hc_read_measures(node, "mixing", "m2 s-1", HC_NOT_NEGATIVE, 1, &mixing->free, error);
    else if (node)
        read_numbers(c, "mixing",
                     (struct number[]){{"free", "m2 s-1", HC_NOT_NEGATIVE, 1, &mixing->free},
                                       {"peak", "m2 s-1", HC_NOT_NEGATIVE, 2, mixing->peak},
                                       {"depth", "m", HC_POSITIVE, 2, mixing->depth},
                                       {0}},
                     NULL, error);
}

static double read_date(const struct hc_yaml *node, GError **error)
{
    double date = NAN;
    const char *text = hc_yaml_text(node, NULL, error);
    if (text && !hc_parse_date(text, &date))
        hc_yaml_refuse(error, node, "'%.80s' is not a date; write it as 2005-08-28 12:00, with the year first", text);
    return date;
}

static void read_times(struct hc_case *c, GError **error)
{
    read_numbers(c, "time", (struct number[]){{"step", "s", HC_POSITIVE, 1, &c->step}, {0}},
                 (const char *[]){"start", "end", "duration", "utc_offset", NULL}, error);
    read_numbers(c, "output", (struct number[]){{"every", "s", HC_POSITIVE, 1, &c->every}, {0}},
                 (const char *[]){"file", "species", "means", "air", "units", "stations", "budget", NULL}, error);
    const struct hc_keys keys = hc_case_section(c, "time", NULL, error);
    const struct hc_yaml *duration = hc_given(&keys, "duration"), *end = hc_given(&keys, "end");
    c->date = read_date(hc_given(&keys, "start"), error);
    c->duration = c->utc_offset = NAN;
    if (end && duration && !hc_is_built_in(duration) && duration->place.line > 0)
        hc_yaml_refuse(error, end, "time takes an end or a duration, and not both");
    if (!end || (duration && !hc_is_built_in(duration)))
        hc_read_measures(duration, "duration", "s", HC_POSITIVE, 1, &c->duration, error);
    hc_read_measures(hc_given(&keys, "utc_offset"), "utc_offset", "h", HC_ANY, 1, &c->utc_offset, error);
    if (fabs(c->utc_offset) > 14)
        hc_yaml_refuse(error, hc_key(&keys, "utc_offset"), "utc_offset is in hours, from -14 to 14");
    c->utc_offset *= 3600;
}

/* `weather: FILE` is short for `weather: {files: FILE}`, and a case that has emissions has no city unless it says so.
 */
static void complete(struct hc_yaml *tree, const struct hc_yaml *own)
{
    struct hc_yaml *weather = hc_tree_find(tree, "weather");
    if (weather && weather->kind != HC_YAML_MAP) {
        struct hc_yaml *map = hc_yaml_new(HC_YAML_MAP, NULL, weather->place);
        hc_yaml_set(map, "files", g_rc_box_acquire(weather));
        hc_tree_put(tree, "weather", map);
    }
    const struct hc_yaml *emissions = hc_yaml_find(own, "emissions");
    if (emissions && !hc_yaml_find(own, "city"))
        hc_tree_put(tree, "city", hc_yaml_new(HC_YAML_SCALAR, "none", emissions->place));
}

static void read_tree(struct hc_case *c, GError **error)
{
    c->weather = hc_tree_find(c->tree, "weather");
    c->title = hc_yaml_text(hc_yaml_find(c->tree, "title"), "", error);
    const struct hc_keys chemistry =
        hc_keys_open(hc_yaml_find(c->tree, "chemistry"), "chemistry",
                     (const char *[]){"mechanism", "rate_laws", "define", "set", NULL}, error);
    c->mechanism = hc_yaml_text(hc_key(&chemistry, "mechanism"), "", error);
    hc_case_section(c, "transport", (const char *[]){"ppb", NULL}, error);
    for (const char *const *key = (const char *[]){"grid", "air", "wind", NULL}; c->weather && *key; key++)
        if (hc_tree_find(c->tree, *key))
            hc_yaml_refuse(error, hc_tree_find(c->tree, *key),
                           "the weather gives the %s, so the case cannot; `weather` has keys to choose a part of it",
                           *key);
    if (c->weather) {
        c->box.air.temperature = 288.15;
        c->box.air.pressure = 101325;
        c->box.air.water = 0.01;
    } else {
        read_box(c, error);
    }
    read_city(c, error);
    read_mixing(c, error);
    read_times(c, error);
}

bool hc_case_read(struct hc_case *setting, const char *text, const char *path, const GPtrArray *flags, GError **error)
{
    static const char *const sections[] = {"title",      "grid",      "air",        "wind",     "weather",
                                           "time",       "chemistry", "photolysis", "solver",   "initial",
                                           "boundary",   "city",      "emissions",  "profiles", "mixing",
                                           "deposition", "transport", "output",     "runtime",  NULL};
    *setting = (struct hc_case){0};
    struct hc_yaml *own = text ? hc_yaml_parse(text, path, error) : NULL;
    hc_keys_open(own, "a case", sections, error);
    if (own && own->weight > MOST_VALUES)
        hc_yaml_refuse(error, own, "a case may hold at most %d keys and values", MOST_VALUES);
    if (!*error) {
        const bool weather = hc_tree_find(own, "weather") || (flags && hc_case_flags_have(flags, "--met"));
        setting->tree = hc_tree_new(own, weather, error);
        complete(setting->tree, own);
    }
    if (!*error && flags)
        hc_case_lay_flags(setting->tree, flags, error);
    if (!*error)
        read_tree(setting, error);
    hc_yaml_free(own);
    return !*error;
}

void hc_case_clear(struct hc_case *setting)
{
    g_clear_pointer(&setting->tree, hc_yaml_free);
}

bool hc_case_settle_times(struct hc_case *setting, double first, double last, double longitude, GError **error)
{
    const struct hc_yaml *end = hc_tree_find(setting->tree, "time/end");
    if (isnan(setting->date))
        setting->date = first;
    setting->undated = isnan(setting->date);
    if (setting->undated)
        hc_parse_date(UNDATED_START, &setting->date);
    if (isnan(setting->duration) && end) {
        setting->duration = read_date(end, error) - setting->date;
        if (setting->duration <= 0)
            hc_yaml_refuse(error, end, "the end must come after the start, which is %s",
                           hc_spell_date(setting->date).text);
    } else if (isnan(setting->duration)) {
        setting->duration = isfinite(last) && last > setting->date ? MIN(last - setting->date, DAY) : STEADY_DURATION;
    }
    setting->start = setting->date - DAY * floor(setting->date / DAY) + remainder(longitude, 360) * (DAY / 360);
    setting->start += setting->start < 0 ? DAY : 0;

    hc_tree_put(setting->tree, "time/end", NULL);
    hc_tree_put(setting->tree, "time/start",
                hc_yaml_new(HC_YAML_SCALAR, hc_spell_date(setting->date).text, HC_NOWHERE));
    hc_tree_put(setting->tree, "time/duration",
                hc_yaml_new(HC_YAML_SCALAR, hc_spell_number(setting->duration).text, HC_NOWHERE));
    return !*error;
}

char *hc_case_text(const struct hc_case *setting, bool whole)
{
    return hc_tree_text(setting->tree,
                        whole ? (const char *[]){NULL} : (const char *[]){"runtime", "output/file", NULL});
}
