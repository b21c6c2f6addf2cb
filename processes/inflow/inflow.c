/* Renews the air beyond the grid's open ends, for the tracers whose inflow is not the same everywhere. */
#include "model/tracers.h"
#include "processes/air/fill.h"
#include "processes/species/species.h"

struct inflow {
    GPtrArray *shapes;                 /* the struct hc_start of each such tracer */
    const struct hc_field *ends[3][2]; /* NULL where the grid is not open */
};

static void fill_levels(const GPtrArray *shapes, const struct hc_column *column, int lowest, double *values)
{
    for (guint i = 0; i < shapes->len; i++)
        for (int z = lowest; z < column->levels; z++)
            values[(size_t)i * column->levels + z] = hc_start_at(shapes->pdata[i], column, z);
}

static void fill_side(const void *shapes, const struct hc_column *column, double *values)
{
    fill_levels(shapes, column, 0, values);
}

static void fill_top(const void *shapes, const struct hc_column *column, double *values)
{
    fill_levels(shapes, column, column->levels - 1, values);
}

static bool connect(void *state, struct hc_model *model, GError **error G_GNUC_UNUSED)
{
    struct inflow *self = state;
    const struct hc_air *air = &hc_atmosphere_of(model)->air;
    self->shapes = g_ptr_array_new();
    for (int i = 0; i < hc_tracer_count(model); i++)
        if (hc_tracer_at(model, i)->inflow_varies)
            g_ptr_array_add(self->shapes, &hc_composition_of(model)->inflows[i]);
    const struct hc_field_spec spec = {"inflow", .roles = HC_FIELD_SCRATCH, .count = (int)self->shapes->len};
    for (int axis = HC_X; axis <= HC_Z && spec.count; axis++) {
        for (int side = HC_LOW; side <= HC_HIGH; side++) {
            if (air->periodic[axis] || air->ends[axis][side] != HC_OPEN)
                continue;
            self->ends[axis][side] = hc_model_add_array(model, &spec, HC_EXTENT_END, axis, side);
            model->advector.beyond[axis][side] = &self->ends[axis][side]->stores;
        }
    }
    return true;
}

static bool start(void *state, struct hc_model *model, GError **error G_GNUC_UNUSED)
{
    const struct inflow *self = state;
    if (self->shapes->len && hc_checkpoint_is_of_first_release(&model->checkpoint))
        hc_model_note(model,
                      "the checkpoint's version gave the air that flows in one value for each species; from here "
                      "on it has the case's profiles, and the weather's water");
    return true;
}

static bool submit(void *state, struct hc_model *model, double time, double seconds, GError **error)
{
    static const struct hc_codelet codelet = HC_FILL_CODELET("inflow", HC_PHASE_WEATHER, 1e-8);
    const struct inflow *self = state;
    for (int end = 0; end < 6; end++) {
        const struct hc_field *field = self->ends[end / 2][end % 2];
        const struct hc_filling filling = {&codelet, end == 2 * HC_Z + HC_HIGH ? fill_top : fill_side, self->shapes,
                                           field, .count = (int)self->shapes->len};
        if (field && !hc_fill_submit(model, filling, time, seconds, error))
            return false;
    }
    return true;
}

static void clear(void *state)
{
    g_clear_pointer(&((struct inflow *)state)->shapes, g_ptr_array_unref);
}

const struct hc_process hc_inflow_process = {
    .name = "inflow",
    .size = sizeof(struct inflow),
    .connect = connect,
    .start = start,
    .submit = submit,
    .clear = clear,
};
