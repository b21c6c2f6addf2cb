/* The initial state. */
#include "processes/gas/gas.h"
#include "processes/gas/regions.h"
#include "processes/gas/values.h"
#include "runtime/job.h"

struct filling {
    const struct hc_flow *flow;
    struct hc_painter painter;
    int count;       /* of values */
    double *sample;  /* values */
    double *species; /* density times each one's value, averaged over the cell */
    double fields[HC_MOST_GAS_FIELDS];
    struct hc_sum *checks; /* of each value in the file, with a weight for each cell */
};

static void move_to(struct hc_painter *painter, const struct hc_tile *tile, const int at[3], int cell[3])
{
    for (int axis = HC_X; axis <= HC_Z; axis++)
        cell[axis] = tile->box.origin[axis] + at[axis];
    hc_painter_move(painter, cell);
}

/* Shares a region's energy among the samples that it covers. */
static bool spread_energy(struct hc_painter *painter, const struct hc_tiles *tiles, int index, GError **error)
{
    const struct hc_region *region = &g_array_index(painter->problem->regions, struct hc_region, index);
    struct hc_sum cells = {0};
    for (const struct hc_tile *tile = tiles->own; tile < tiles->own + tiles->count; tile++)
        HC_EACH_CELL (at, tile->box.cells) {
            move_to(painter, tile, at, (int[3]){0});
            const int n = painter->samples;
            HC_EACH_CELL (sample, ((int[]){n, n, n}))
                if (hc_painter_covers(painter, index, sample))
                    hc_sum_add(&cells, 1.0 / (n * n * n));
        }
    hc_sum_over_job(&cells, 1);
    const double volume =
        hc_sum_value(&cells) * painter->spacing[HC_X] * painter->spacing[HC_Y] * painter->spacing[HC_Z];
    painter->energy_densities[index] = region->energy / volume;
    return volume > 0 ||
           hc_refuse(error, region->place, "this region has an energy but covers no cell's centre; enlarge it");
}

/* NULL, or what the value must be. The sweep multiplies a few of these together, and must not overflow. */
static const char *broken_rule(const struct hc_flow *flow, int index, double value)
{
    const bool single = flow->model->build.precision == HC_SINGLE;
    const double limit = single ? 1e12 : 1e100;
    if (index == HC_FLOW_FRACTION && flow->problem.gas.fluids == 1)
        return value == 1 ? NULL : "1, unless the case gives two gammas";
    if (index == HC_FLOW_FRACTION)
        return value >= 0 && value <= 1 ? NULL : "from 0 to 1";
    if (index >= HC_FLOW_SPECIES)
        return value >= 0 && value <= limit ? NULL : single ? "from 0 to 1e12" : "from 0 to 1e100";
    if (index >= HC_FLOW_VELOCITY)
        return fabs(value) <= limit ? NULL : single ? "within 1e12 of 0" : "within 1e100 of 0";
    if (!(value > 0))
        return "a positive number";
    return value >= 1 / limit && value <= limit ? NULL
           : single                             ? "from 1e-12 to 1e12 in single precision: change the units"
                                                : "from 1e-100 to 1e100";
}

static bool check_sample(const struct filling *filling, const int cell[3], GError **error)
{
    const struct hc_flow_case *problem = &filling->flow->problem;
    for (int i = 0; i < filling->count; i++) {
        const char *rule = broken_rule(filling->flow, i, filling->sample[i]);
        if (!rule)
            continue;
        g_autofree char *found =
            isnan(filling->sample[i]) ? g_strdup("missing or NaN") : g_strdup_printf("%g", filling->sample[i]);
        return hc_fail(error, HC_BAD_INPUT,
                       "%s: in cell (%d, %d, %d), counted from 0 along x, y and z, %s is %s; it must be %s",
                       problem->fields ? problem->fields : problem->name, cell[HC_X], cell[HC_Y], cell[HC_Z],
                       problem->names[i], found, rule);
    }
    return true;
}

/* Moments are projections: fx = 12 <f x>, fxx = 180 <f (x^2 - <x^2>)> and fxy = 144 <f x y>. */
static void add_sample(struct filling *filling, const int sample[3])
{
    const double n = filling->painter.samples, weight = 1 / (n * n * n), f = weight * filling->sample[HC_FLOW_FRACTION];
    double conserved[HC_CONSERVED], *moments = filling->fields + HC_FRACTION, x[3];
    hc_flow_conserved(filling->flow->problem.gas, filling->sample, conserved);
    for (int k = 0; k < HC_CONSERVED; k++)
        filling->fields[k] += weight * conserved[k];
    for (int i = HC_FLOW_SPECIES; i < filling->count; i++)
        filling->species[i - HC_FLOW_SPECIES] += weight * conserved[HC_DENSITY] * filling->sample[i];
    for (int axis = HC_X; axis <= HC_Z; axis++)
        x[axis] = hc_sample_offset(&filling->painter, sample[axis]);
    moments[0] = fmin(moments[0] + f, 1);
    for (int axis = HC_X; axis <= HC_Z; axis++) {
        moments[HC_LINEAR + axis] += 12 * f * x[axis];
        moments[HC_SQUARE + axis] += 180 * f * (x[axis] * x[axis] - (1 - 1 / (n * n)) / 12);
        moments[HC_MIXED + axis] += 144 * f * x[(axis + 1) % 3] * x[(axis + 2) % 3];
    }
}

static void store_cell(const struct filling *filling, const struct hc_tile *tile, const int at[3])
{
    const struct hc_flow *flow = filling->flow;
    const enum hc_precision precision = flow->model->build.precision;
    const struct hc_shape shape = hc_gas_shape(&flow->dynamics, tile);
    const double density = filling->fields[HC_DENSITY];
    size_t first = hc_cell_offset(shape, 0, at[HC_X], at[HC_Y], at[HC_Z]);
    for (int k = 0; k < shape.fields; k++)
        hc_value_set(precision, hc_field_store(flow->gas, tile)->memory, first + k * HC_BRIQUETTE, filling->fields[k]);
    if (!flow->dynamics.species)
        return;
    first = hc_cell_offset(hc_state_shape(flow->model, tile), HC_AIR, at[HC_X], at[HC_Y], at[HC_Z]);
    hc_value_set(precision, tile->state.memory, first, density);
    for (int i = 0; i < filling->count - HC_FLOW_SPECIES; i++)
        hc_value_set(precision, tile->state.memory, first + (HC_FIRST_TRACER + i) * HC_BRIQUETTE,
                     filling->painter.samples == 1 ? filling->sample[HC_FLOW_SPECIES + i]
                                                   : filling->species[i] / density);
}

static bool fill_cell(struct filling *filling, const struct hc_tile *tile, const int at[3], const double *beneath,
                      GError **error)
{
    int cell[3];
    move_to(&filling->painter, tile, at, cell);
    memset(filling->fields, 0, sizeof filling->fields);
    memset(filling->species, 0, filling->count * sizeof *filling->species);
    const int n = filling->painter.samples;
    HC_EACH_CELL (sample, ((int[]){n, n, n})) {
        memcpy(filling->sample, beneath, filling->count * sizeof *beneath);
        hc_paint(&filling->painter, sample, filling->sample);
        if (!check_sample(filling, cell, error))
            return false;
        add_sample(filling, sample);
    }
    store_cell(filling, tile, at);
    return true;
}

/* Without a file or a region, a cell is fluid 1 at rest, with no species, and lacks its density and pressure. */
static bool fill_tile(struct filling *filling, const struct hc_tile *tile, const struct hc_initial_file *fields,
                      GError **error)
{
    const size_t count = filling->count, records = fields ? hc_box_cells(tile->box) : 1;
    double *beneath = g_new0(double, records *count), *next = beneath;
    for (double *values = beneath; values < beneath + records * count; values += count) {
        values[HC_FLOW_DENSITY] = values[HC_FLOW_PRESSURE] = NAN;
        values[HC_FLOW_FRACTION] = 1;
    }
    bool filled = !fields || hc_initial_file_read(fields, tile->box, beneath, error);
    HC_EACH_CELL (at, tile->box.cells) {
        const int *origin = tile->box.origin;
        const double weight = hc_cell_weight(origin[HC_X] + at[HC_X], origin[HC_Y] + at[HC_Y], origin[HC_Z] + at[HC_Z]);
        for (size_t i = 0; fields && i < count; i++)
            hc_sum_add(&filling->checks[i], isfinite(next[i]) ? weight * next[i] : 0);
        filled = filled && fill_cell(filling, tile, at, next, error);
        next += fields ? count : 0;
    }
    g_free(beneath);
    return filled;
}

bool hc_flow_fill(const struct hc_flow *flow, GError **error)
{
    const struct hc_flow_case *problem = &flow->problem;
    const int count = problem->value_count;
    struct filling filling = {flow, .count = count, .sample = g_new(double, count), .species = g_new(double, count),
                              .checks = g_new0(struct hc_sum, count)};
    hc_painter_init(&filling.painter, problem);
    bool filled = true;
    for (guint i = 0; i < problem->regions->len && filled; i++)
        if (g_array_index(problem->regions, struct hc_region, i).energy)
            filled = spread_energy(&filling.painter, flow->model->tiles, (int)i, error);
    for (int i = 0; i < flow->model->tiles->count && filled; i++)
        filled = fill_tile(&filling, &flow->model->tiles->own[i], flow->file, error);
    if (flow->file) {
        hc_sum_over_job(filling.checks, count);
        for (int i = 0; i < count; i++)
            hc_setting_after(&flow->model->checkpoint.settings, "case's fields", -INFINITY,
                             (double[]){hc_sum_value(&filling.checks[i])}, 1);
    }
    hc_painter_clear(&filling.painter);
    g_free(filling.checks);
    g_free(filling.sample);
    g_free(filling.species);
    return hc_job_agree(error);
}
