#include "drivers/flow/recorder.h"

#include "drivers/flow/values.h"

struct hc_output *hc_flow_open_output(const struct hc_flow *flow, const char *path, GError **error)
{
    static const char *const units[HC_FLOW_SPECIES] = {"kg m-3", "Pa", "m s-1", "m s-1", "m s-1", "1"};
    const struct hc_flow_case *problem = flow->problem;
    const bool has_units = problem->molar_mass > 0;
    struct hc_output_variable *variables = g_new0(struct hc_output_variable, problem->value_count);
    for (int i = 0; i < problem->value_count; i++)
        variables[i] =
            (struct hc_output_variable){problem->names[i], has_units && i < HC_FLOW_SPECIES ? units[i] : "1", NULL};
    const char *const attributes[] = {"title", problem->name, "case", problem->text, NULL};
    struct hc_output_layout layout = {.length_units = has_units ? "m" : "1",
                                      .time_units = has_units ? "s" : "1",
                                      .precision = flow->solving.precision,
                                      .variables = variables,
                                      .variable_count = problem->value_count,
                                      .records = 1 + (problem->every ? ceil(problem->duration / problem->every) : 1),
                                      .attributes = attributes};
    for (int axis = HC_X; axis <= HC_Z; axis++) {
        layout.cells[axis] = problem->cells[axis];
        layout.origin[axis] = problem->from[axis];
        layout.spacing[axis] = hc_flow_spacing(problem, axis);
    }
    struct hc_output *output = hc_output_open(path, &layout, error);
    g_free(variables);
    return output;
}

/* One variable at a time, for each tile. */
struct recording {
    const struct hc_flow *flow;
    GPtrArray *arrays;
};

static void *gather(const struct hc_tile *tile, int variable, void *context)
{
    const struct recording *recording = context;
    const struct hc_flow *flow = recording->flow;
    const enum hc_precision precision = flow->solving.precision;
    const bool is_gas = variable < HC_FLOW_SPECIES;
    const struct hc_store *store = is_gas ? &flow->dynamics.each[tile->index].state : &tile->state;
    const struct hc_shape shape =
        is_gas ? hc_gas_shape(&flow->dynamics, tile) : hc_tile_shape(tile, flow->advector.fields);
    const void *state = hc_store_acquire(store);
    void *array = recording->arrays->pdata[tile->index];
    size_t next = 0;
    HC_EACH_CELL (at, tile->box.cells) {
        double fields[HC_FRACTION + 1], value;
        if (is_gas) {
            hc_flow_read_cell(precision, shape, state, at, fields);
            value = hc_flow_value(flow->problem->gas, fields, variable);
        } else {
            const int field = HC_FIRST_TRACER + variable - HC_FLOW_SPECIES;
            value = hc_value_get(precision, state, hc_cell_offset(shape, field, at[HC_X], at[HC_Y], at[HC_Z]));
        }
        hc_value_set(precision, array, next++, value);
    }
    hc_store_release(store);
    return array;
}

bool hc_flow_record(const struct hc_flow *flow, struct hc_output *output, GError **error)
{
    g_autoptr(GPtrArray) arrays = g_ptr_array_new_with_free_func(g_free);
    for (int i = 0; i < flow->tiles->count; i++)
        g_ptr_array_add(arrays,
                        g_malloc_n(hc_box_cells(flow->tiles->own[i].box), hc_value_bytes(flow->solving.precision)));
    return hc_output_write(output, flow->time, flow->tiles, 0, flow->problem->value_count, gather,
                           &(struct recording){flow, arrays}, error);
}
