/* Implicit vertical diffusion, with the tracers' deposition velocities as its lower boundary. */
#include "model/budget.h"
#include "model/tracers.h"
#include "processes/air/fill.h"
#include "processes/mixing/mixing_kernels.h"

HC_IMPORT_KERNEL(hc_eliminate, mixing_kernels);
HC_IMPORT_KERNEL(hc_diffuse, mixing_kernels);

struct mixing {
    const struct hc_yaml *section; /* NULL if nothing mixes */
    double free;                   /* m2 s-1 at all heights */
    double peak[2], depth[2];      /* of the boundary layer, in m2 s-1 and m: at night, and under an overhead sun */

    const struct hc_field *coefficients; /* NULL if nothing mixes or deposits */
    struct hc_store table;
};

static const struct hc_option options[] = {
    {"mixing", .type = HC_OPTION_SECTION, .offset = offsetof(struct mixing, section)},
    {0},
};

static bool read_section(struct mixing *self, GError **error)
{
    const struct hc_yaml *node = self->section;
    self->depth[0] = self->depth[1] = 1;
    if (!node || node->kind == HC_YAML_SCALAR) {
        hc_read_measures(node, "mixing", "m2 s-1", HC_NOT_NEGATIVE, 1, &self->free, error);
        return !*error;
    }
    const struct hc_keys keys = hc_keys_open(node, "mixing", (const char *[]){"free", "peak", "depth", NULL}, error);
    hc_read_measures(hc_yaml_require(keys.map, "free", error), "free", "m2 s-1", HC_NOT_NEGATIVE, 1, &self->free,
                     error);
    hc_read_measures(hc_yaml_require(keys.map, "peak", error), "peak", "m2 s-1", HC_NOT_NEGATIVE, 2, self->peak, error);
    hc_read_measures(hc_yaml_require(keys.map, "depth", error), "depth", "m", HC_POSITIVE, 2, self->depth, error);
    return !*error;
}

static bool connect(void *state, struct hc_model *model, GError **error)
{
    struct mixing *self = state;
    bool needed = self->section;
    for (int i = 0; i < hc_tracer_count(model); i++)
        needed = needed || hc_tracer_at(model, i)->deposition > 0;
    const struct hc_field_spec spec = {"coefficients", .roles = HC_FIELD_SCRATCH, .count = HC_COEFFICIENTS};
    self->coefficients = needed ? hc_model_add_array(model, &spec, HC_EXTENT_CELLS, 0, 0) : NULL;
    model->placed = model->placed || needed;
    return read_section(self, error);
}

static bool start(void *state, struct hc_model *model, GError **error)
{
    struct mixing *self = state;
    if (!model->placed)
        return true;
    const size_t count = (size_t)hc_tracer_count(model) * HC_TABLE_ITEMS;
    g_autofree double *table = g_new(double, count);
    GChecksum *digest = hc_digest_new();
    for (int i = 0; i < hc_tracer_count(model); i++) {
        table[i * HC_TABLE_ITEMS + HC_TABLE_SLOT] = hc_tracer_at(model, i)->slot;
        table[i * HC_TABLE_ITEMS + HC_TABLE_VELOCITY] = hc_tracer_at(model, i)->deposition;
        hc_digest_numbers(digest, &hc_tracer_at(model, i)->deposition, 1);
    }
    hc_digest_numbers(digest, (double[]){self->section != NULL, self->free}, 2);
    hc_digest_numbers(digest, self->peak, 2);
    hc_digest_numbers(digest, self->depth, 2);
    hc_digest_numbers(digest, hc_atmosphere_of(model)->box.place, 2);
    hc_setting_digest(&model->checkpoint.settings, "mixing, deposition or place", digest);
    return !self->coefficients || hc_store_create(&self->table, count * sizeof *table, table, error);
}

/* In m2 s-1. The boundary layer's part is the cubic z (1 - z)^2 of K-profile schemes, and follows the sun's height. */
static double diffusivity(const struct mixing *self, double cos_zenith, double height)
{
    const double day = MAX(cos_zenith, 0), peak = self->peak[0] + day * (self->peak[1] - self->peak[0]);
    const double up = height / (self->depth[0] + day * (self->depth[1] - self->depth[0]));
    return self->free + (up < 1 ? peak * 6.75 * up * (1 - up) * (1 - up) : 0);
}

static void fill_exchange(const void *self, const struct hc_column *column, double *values)
{
    const struct hc_air_cell *cells = column->cells;
    values[0] = 1 / cells[0].top * column->seconds;
    for (int z = 1; z < column->levels; z++) {
        const double span = cells[z].top - cells[z - 1].bottom;
        values[z] = 2 * diffusivity(self, column->cos_zenith, cells[z].bottom) / (span * span) * column->seconds;
    }
}

static bool submit(void *state, struct hc_model *model, double time, double seconds, GError **error)
{
    static const struct hc_codelet filling = HC_FILL_CODELET("diffusivity", HC_PHASE_MIXING, 3e-8);
    static const struct hc_codelet elimination = HC_KERNEL_CODELET("elimination", HC_PHASE_MIXING, 2e-7);
    static const struct hc_codelet diffusion = HC_KERNEL_CODELET("mixing", HC_PHASE_MIXING, 6e-8);
    const struct mixing *self = state;
    const struct hc_field *coefficients = self->coefficients, *accounts = model->accounts->columns;
    if (!coefficients)
        return true;
    if (!hc_fill_submit(model,
                        (struct hc_filling){&filling, fill_exchange, self, coefficients, HC_EXCHANGE, .count = 1}, time,
                        seconds, error))
        return false;
    HC_EACH_TILE (tile, model->tiles) {
        const struct hc_mixing_step step = {hc_state_shape(model, tile), hc_tracer_count(model), model->accounts->slots,
                                            self->section != NULL};
        const int columns = hc_column_count(step.shape);
        hc_kernel_submit(
            &elimination,
            (struct hc_kernel_call){&hc_eliminate, model->build, columns, .parameters = HC_ARGUMENT(step)},
            (struct hc_kernel_data){{{tile->state.handle, STARPU_R}, hc_field_access(coefficients, tile, STARPU_RW)}});
        hc_kernel_submit(
            &diffusion,
            (struct hc_kernel_call){&hc_diffuse, model->build, columns * step.tracers, .parameters = HC_ARGUMENT(step)},
            (struct hc_kernel_data){{{tile->state.handle, STARPU_RW},
                                     hc_field_access(coefficients, tile, STARPU_R),
                                     {self->table.handle, STARPU_R},
                                     {accounts ? hc_field_store(accounts, tile)->handle : NULL, STARPU_RW}}});
    }
    return true;
}

static void clear(void *state)
{
    hc_store_destroy(&((struct mixing *)state)->table);
}

const struct hc_process hc_mixing_process = {
    .name = "mixing",
    .size = sizeof(struct mixing),
    .options = options,
    .connect = connect,
    .start = start,
    .submit = submit,
    .clear = clear,
};
