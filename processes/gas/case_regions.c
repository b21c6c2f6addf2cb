#include "processes/gas/case_regions.h"

enum { MOST_REGIONS = 10000, MOST_MODES = 4096 };

void hc_read_extent(const struct hc_keys *parent, const char *key, double from[3], double to[3])
{
    static const char *const axes[] = {"x", "y", "z", NULL};
    const struct hc_keys keys = hc_keys_open(hc_key(parent, key), key, axes, parent->error);
    for (int axis = HC_X; axis <= HC_Z; axis++) {
        const struct hc_yaml *node = hc_key(&keys, axes[axis]);
        double ends[2];
        if (!hc_key_numbers(&keys, axes[axis], HC_ANY, 2, 2, ends))
            continue;
        if (ends[0] >= ends[1] || !isfinite(ends[1] - ends[0]))
            hc_yaml_refuse(keys.error, node, "%s needs its low end and then its high end", axes[axis]);
        from[axis] = ends[0];
        to[axis] = ends[1];
    }
}

/* A direction in the first octant, with none favoured. */
static void random_direction(GRand *random, double direction[3])
{
    double squared;
    do {
        squared = 0;
        for (int axis = HC_X; axis <= HC_Z; axis++) {
            direction[axis] = g_rand_double(random);
            squared += direction[axis] * direction[axis];
        }
    } while (squared > 1 || squared == 0);
    for (int axis = HC_X; axis <= HC_Z; axis++)
        direction[axis] /= sqrt(squared);
}

/* A product of three cosines has a mean square of 1/8. */
static void read_roughness(const struct hc_keys *sphere, GArray *ripples)
{
    static const char *const known[] = {"amplitude", "wavenumbers", "modes", "seed", NULL};
    const struct hc_keys keys = hc_keys_open(hc_key(sphere, "roughness"), "roughness", known, sphere->error);
    double amplitude = 0, wavenumbers[2] = {0}, modes = 48, seed = 1;
    if (!keys.map)
        return;
    hc_yaml_require(keys.map, "amplitude", keys.error);
    hc_yaml_require(keys.map, "wavenumbers", keys.error);
    hc_key_number(&keys, "amplitude", HC_NOT_NEGATIVE, &amplitude);
    hc_key_numbers(&keys, "wavenumbers", HC_POSITIVE, 2, 2, wavenumbers);
    hc_key_number(&keys, "modes", HC_COUNT, &modes);
    hc_key_number(&keys, "seed", HC_COUNT, &seed);
    if (modes > MOST_MODES || fmax(wavenumbers[0], wavenumbers[1]) > MOST_MODES)
        hc_yaml_refuse(keys.error, keys.map, "modes and wavenumbers are at most %d", MOST_MODES);

    g_autoptr(GRand) random = g_rand_new_with_seed((guint32)seed);
    for (int mode = 0; mode < modes && !*keys.error; mode++) {
        struct hc_ripple ripple = {(g_rand_boolean(random) ? 1 : -1) * amplitude * sqrt(8 / modes), {0}};
        const double wavenumber = wavenumbers[0] + (wavenumbers[1] - wavenumbers[0]) * g_rand_double(random);
        random_direction(random, ripple.wave);
        for (int axis = HC_X; axis <= HC_Z; axis++)
            ripple.wave[axis] *= wavenumber;
        g_array_append_val(ripples, ripple);
    }
}

static void read_sphere(const struct hc_keys *parent, struct hc_region *region)
{
    static const char *const known[] = {"centre", "radius", "radius_in_cells", "roughness", NULL};
    const struct hc_keys keys = hc_keys_open(hc_key(parent, "sphere"), "a sphere", known, parent->error);
    hc_yaml_require(keys.map, "centre", keys.error);
    hc_key_numbers(&keys, "centre", HC_ANY, 3, 3, region->centre);
    hc_key_number(&keys, "radius", HC_POSITIVE, &region->radius);
    hc_key_number(&keys, "radius_in_cells", HC_POSITIVE, &region->radius_cells);
    if (!region->radius == !region->radius_cells)
        hc_yaml_refuse(keys.error, keys.map, "a sphere needs either radius or radius_in_cells");
    read_roughness(&keys, region->ripples);
}

static void read_species(const struct hc_keys *parent, const struct hc_flow_case *problem, double *values)
{
    const struct hc_yaml *node = hc_key(parent, "species");
    if (node && !hc_flow_species(problem))
        hc_yaml_refuse(parent->error, node,
                       "the case has no species; list them under its own `species`, or give it `chemistry`");
    const char *const *names = (const char *const *)problem->names;
    const struct hc_keys keys = hc_keys_open(node, "species", names + HC_FLOW_SPECIES, parent->error);
    for (int i = HC_FLOW_SPECIES; i < problem->value_count; i++)
        hc_key_number(&keys, names[i], HC_NOT_NEGATIVE, &values[i]);
}

static void read_region(const struct hc_keys *top, const struct hc_yaml *node, const struct hc_flow_case *problem,
                        struct hc_region *region)
{
    static const char *const known[] = {"density",    "pressure",        "velocity_x", "velocity_y",
                                        "velocity_z", "volume_fraction", "energy",     "species",
                                        "box",        "sphere",          NULL};
    static const enum hc_range ranges[HC_FLOW_SPECIES] = {HC_POSITIVE, HC_POSITIVE, HC_ANY,
                                                          HC_ANY,      HC_ANY,      HC_FROM_0_TO_1};
    const struct hc_keys keys = hc_keys_open(node, "a region", known, top->error);
    region->place = node->place;
    region->shape = hc_key(&keys, "sphere") ? HC_SPHERE : hc_key(&keys, "box") ? HC_BOX : HC_EVERYWHERE;
    if (hc_key(&keys, "sphere") && hc_key(&keys, "box"))
        hc_yaml_refuse(keys.error, keys.map, "a region has a box or a sphere, not both");
    if (hc_key(&keys, "energy") && hc_key(&keys, "pressure"))
        hc_yaml_refuse(keys.error, keys.map, "a region has a pressure or an energy, not both");
    hc_read_extent(&keys, "box", region->from, region->to);
    if (region->shape == HC_SPHERE)
        read_sphere(&keys, region);
    for (int i = 0; i < HC_FLOW_SPECIES; i++)
        hc_key_number(&keys, known[i], ranges[i], &region->values[i]);
    if (problem->gas.fluids == 1 && region->values[HC_FLOW_FRACTION] < 1)
        hc_yaml_refuse(keys.error, hc_key(&keys, "volume_fraction"),
                       "a second fluid needs a second gamma, as in gamma: [1.4, 1.4]");
    hc_key_number(&keys, "energy", HC_POSITIVE, &region->energy);
    read_species(&keys, problem, region->values);
}

void hc_read_regions(const struct hc_keys *top, struct hc_flow_case *problem)
{
    const struct hc_yaml *list = problem->given.regions;
    const int count = hc_item_count(list);
    if (count > MOST_REGIONS)
        hc_yaml_refuse(top->error, list, "a case has at most %d regions; give the rest as fields in a file",
                       MOST_REGIONS);
    for (int i = 0; i < count && !*top->error; i++) {
        struct hc_region region = {.from = {-INFINITY, -INFINITY, -INFINITY},
                                   .to = {INFINITY, INFINITY, INFINITY},
                                   .ripples = g_array_new(FALSE, FALSE, sizeof(struct hc_ripple)),
                                   .values = g_new0(double, problem->value_count)};
        for (int k = 0; k < problem->value_count; k++)
            region.values[k] = NAN;
        read_region(top, hc_item(list, i), problem, &region);
        g_array_append_val(problem->regions, region);
    }
}
