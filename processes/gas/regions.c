#define HC_LANES 1
#include "processes/gas/regions.h"

#include "processes/gas/values.h"

static const struct hc_region *region_at(const struct hc_painter *painter, guint index)
{
    return &g_array_index(painter->problem->regions, struct hc_region, index);
}

void hc_painter_init(struct hc_painter *painter, const struct hc_flow_case *problem)
{
    *painter = (struct hc_painter){.problem = problem,
                                   .radii = g_new0(double, problem->regions->len),
                                   .energy_densities = g_new0(double, problem->regions->len)};
    for (int axis = HC_X; axis <= HC_Z; axis++)
        painter->spacing[axis] = hc_flow_spacing(problem, axis);
}

void hc_painter_clear(struct hc_painter *painter)
{
    g_free(painter->radii);
    g_free(painter->energy_densities);
}

static double distance(const double a[3], const double b[3])
{
    const double x = a[HC_X] - b[HC_X], y = a[HC_Y] - b[HC_Y], z = a[HC_Z] - b[HC_Z];
    return sqrt(x * x + y * y + z * z);
}

/* The primitive's cosine has the same bits on every processor. */
static double roughness(const struct hc_region *sphere, const double point[3], double length)
{
    double sum = 0;
    for (guint i = 0; i < sphere->ripples->len; i++) {
        const struct hc_ripple *ripple = &g_array_index(sphere->ripples, struct hc_ripple, i);
        double term = ripple->amplitude;
        for (int axis = HC_X; axis <= HC_Z; axis++)
            term *= hc_cos(ripple->wave[axis] * (point[axis] - sphere->centre[axis]) / length);
        sum += term;
    }
    return sum;
}

/* Returns whether the sphere may cut the cell. */
static bool place_sphere(const struct hc_painter *painter, const struct hc_region *sphere, double *radius)
{
    const double *spacing = painter->spacing, length = distance(painter->centre, sphere->centre);
    const double half_diagonal = distance(spacing, (double[3]){0}) / 2;
    const guint ripples = sphere->ripples->len;
    const double roughest = ripples ? ripples * fabs(g_array_index(sphere->ripples, struct hc_ripple, 0).amplitude) : 0;
    *radius = sphere->radius + sphere->radius_cells * fmax(spacing[HC_X], fmax(spacing[HC_Y], spacing[HC_Z]));
    if (length > 0 && fabs(length - *radius) < roughest + half_diagonal)
        *radius += roughness(sphere, painter->centre, length);
    return fabs(length - *radius) < half_diagonal;
}

static bool box_may_cut(const struct hc_painter *painter, const struct hc_region *box)
{
    bool cuts = false;
    for (int axis = HC_X; axis <= HC_Z; axis++) {
        const double centre = painter->centre[axis];
        cuts = cuts || fmin(fabs(centre - box->from[axis]), fabs(centre - box->to[axis])) < painter->spacing[axis] / 2;
    }
    return cuts;
}

void hc_painter_move(struct hc_painter *painter, const int cell[3])
{
    const struct hc_flow_case *problem = painter->problem;
    for (int axis = HC_X; axis <= HC_Z; axis++)
        painter->centre[axis] = problem->from[axis] + (cell[axis] + 0.5) * painter->spacing[axis];
    painter->samples = 1;
    for (guint i = 0; i < problem->regions->len; i++) {
        const struct hc_region *region = region_at(painter, i);
        if (region->shape == HC_SPHERE ? place_sphere(painter, region, &painter->radii[i])
                                       : region->shape == HC_BOX && box_may_cut(painter, region))
            painter->samples = problem->samples;
    }
}

bool hc_painter_covers(const struct hc_painter *painter, int region, const int sample[3])
{
    const struct hc_region *shape = region_at(painter, region);
    double point[3];
    bool in_box = true;
    for (int axis = HC_X; axis <= HC_Z; axis++) {
        point[axis] = painter->centre[axis] + hc_sample_offset(painter, sample[axis]) * painter->spacing[axis];
        in_box = in_box && point[axis] >= shape->from[axis] && point[axis] < shape->to[axis];
    }
    return shape->shape == HC_SPHERE ? distance(point, shape->centre) < painter->radii[region]
                                     : shape->shape == HC_EVERYWHERE || in_box;
}

void hc_paint(const struct hc_painter *painter, const int sample[3], double *values)
{
    const struct hc_flow_case *problem = painter->problem;
    for (guint i = 0; i < problem->regions->len; i++) {
        const struct hc_region *region = region_at(painter, i);
        if (!hc_painter_covers(painter, (int)i, sample))
            continue;
        for (int k = 0; k < problem->value_count; k++)
            if (!isnan(region->values[k]))
                values[k] = region->values[k];
        if (region->energy)
            values[HC_FLOW_PRESSURE] =
                painter->energy_densities[i] / hc_flow_heat(problem->gas, values[HC_FLOW_FRACTION]);
    }
}
