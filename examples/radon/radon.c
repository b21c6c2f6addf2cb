/* hetchem with one more process: radon-222 leaves the ground, and decays (docs/processes.md). */
#include <hetchem/model.h>

#include "radon.h"

HC_IMPORT_KERNEL(radon_emit, radon_kernels);
HC_IMPORT_KERNEL(radon_decay, radon_kernels);

struct radon {
    double flux;
    struct hc_field *tracer, *source;
    struct hc_budget_term *emitted, *decayed;
};

/* One atom cm-2 s-1 is the usual figure for land (Jacob et al., 1997). */
static const struct hc_option options[] = {{"radon/flux", "radon-flux", "F", "Atoms cm-2 s-1 that leave the ground",
                                            HC_OPTION_NUMBER, offsetof(struct radon, flux), "1", "cm-2 s-1",
                                            .range = HC_NOT_NEGATIVE},
                                           {0}};

static void fill_source(const void *self, const struct hc_column *column, double *values)
{
    const struct radon *radon = self;
    for (int z = 0; z < column->levels; z++)
        values[z] = z == 0 ? radon->flux * 1e4 * column->site.area / HC_AVOGADRO : 0;
}

static bool declare(void *self, struct hc_model *model, GError **error G_GNUC_UNUSED)
{
    struct radon *radon = self;
    radon->tracer = hc_model_add_field(model, &(struct hc_field_spec){"Rn222", .roles = HC_FIELD_ADVECTED});
    radon->source = hc_model_add_field(
        model, &(struct hc_field_spec){"radon_source", "mol s-1", .fill = fill_source, .context = radon});
    radon->emitted = hc_model_add_term(model, "emitted");
    radon->decayed = hc_model_add_term(model, "decayed");
    return true;
}

static bool submit(void *self, struct hc_model *model, double time G_GNUC_UNUSED, double seconds, GError **error)
{
    const struct radon *radon = self;
    const struct radon_step step = {seconds, hc_field_place(radon->tracer), hc_field_place(radon->source)};
    return hc_model_submit(model, &radon_emit, &step, sizeof step, radon->emitted, error) &&
           hc_model_submit(model, &radon_decay, &step, sizeof step, radon->decayed, error);
}

int main(int argc, char **argv)
{
    static const struct hc_process radon = {"radon", sizeof(struct radon), options, .declare = declare,
                                            .submit = submit};
    return hc_main(argc, argv, (const struct hc_process *[]){&radon, NULL});
}
