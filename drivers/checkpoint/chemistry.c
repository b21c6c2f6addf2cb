#include "drivers/checkpoint/chemistry.h"

#include "drivers/options.h"
#include "mechanisms/model/mechanism.h"

enum { SAMPLES = 16, SAMPLE_SECONDS = 10007 }; /* two days, each sample at another time of day */

void hc_require_grid(GKeyFile *record, const int cells[3], enum hc_precision precision)
{
    g_autofree char *grid = g_strdup_printf("%dx%dx%d", cells[HC_X], cells[HC_Y], cells[HC_Z]);
    hc_setting_text(record, "-n", grid);
    hc_setting_text(record, "--precision", hc_precision_name(precision));
}

static GChecksum *digest_species(const struct hc_mechanism *mechanism)
{
    GChecksum *digest = hc_digest_new();
    for (int i = 0; i < hc_mechanism_species_count(mechanism); i++)
        hc_digest_text(digest, hc_mechanism_species_name(mechanism, i));
    return digest;
}

static GChecksum *digest_equations(const struct hc_mechanism *mechanism)
{
    GChecksum *digest = hc_digest_new();
    for (int reaction = 0; reaction < hc_mechanism_reaction_count(mechanism); reaction++) {
        const struct hc_equation equation = hc_mechanism_equation(mechanism, reaction);
        hc_digest_numbers(digest, (double[]){equation.reactant_count, equation.product_count}, 2);
        for (int term = 0; term < equation.reactant_count + equation.product_count; term++) {
            double coefficient;
            hc_digest_text(digest, hc_mechanism_term(mechanism, reaction, term, &coefficient));
            hc_digest_numbers(digest, &coefficient, 1);
        }
    }
    return digest;
}

static GChecksum *digest_fixed_species(const struct hc_mechanism *mechanism)
{
    GChecksum *digest = hc_digest_new();
    char **names = hc_mechanism_list(mechanism, HC_LIST_FIXED_SPECIES);
    for (char **name = names; *name; name++)
        hc_digest_numbers(digest, (double[]){hc_mechanism_value(mechanism, *name)}, 1);
    hc_list_free(names);
    return digest;
}

/* Values are compared and not expressions, whose form a later version may change. */
static GChecksum *digest_rates(const struct hc_chemistry *chemistry, const struct hc_mechanism *mechanism,
                               const double *typical_inputs)
{
    GChecksum *digest = hc_digest_new();
    const int reactions = hc_mechanism_reaction_count(mechanism);
    g_autofree double *fields = g_new0(double, hc_chemistry_fields(chemistry));
    g_autofree double *rates = g_new0(double, reactions);
    const struct hc_cells cell = hc_chemistry_cells(chemistry, fields, HC_DOUBLE, 1, 1);
    for (int sample = 0; sample < SAMPLES; sample++) {
        for (int i = 0; i < chemistry->species; i++)
            ((double *)cell.concentrations.data)[i] = 0x1p-30 * (1 + (i + sample) % 7);
        for (int i = 0; i < chemistry->inputs; i++)
            ((double *)cell.inputs.data)[i] = typical_inputs[i] * (22 + (5 * i + 7 * sample) % SAMPLES) / 32;
        hc_solver_rate_constants(chemistry->solver, &cell, 0, (double)sample * SAMPLE_SECONDS, rates);
        hc_digest_numbers(digest, rates, reactions);
    }
    return digest;
}

void hc_require_chemistry(GKeyFile *record, const struct hc_chemistry *chemistry, const struct hc_mechanism *mechanism,
                          const struct hc_solver_options *options, const double *typical_inputs)
{
    hc_setting_digest(record, "mechanism's species", digest_species(mechanism));
    hc_setting_digest(record, "mechanism's equations", digest_equations(mechanism));
    hc_setting_digest(record, "mechanism's fixed species", digest_fixed_species(mechanism));
    hc_setting_digest(record, "mechanism's rate constants", digest_rates(chemistry, mechanism, typical_inputs));

    g_autofree char *method = g_ascii_strdown(options->method ? options->method : "rodas3", -1);
    hc_setting_text(record, "--method", method);
    if (options->controller && g_ascii_strcasecmp(options->controller, "standard") != 0) {
        g_autofree char *controller = g_ascii_strdown(options->controller, -1);
        hc_setting_text(record, "--controller", controller);
    }
    hc_setting_number(record, "--rtol", options->rtol != 0 ? options->rtol : 1e-3);
    hc_setting_number(record, "--atol", options->atol != 0 ? options->atol : 1 / mechanism->molecules_per_unit);
    hc_setting_number(record, "--first-step", options->first_step != 0 ? options->first_step : 1);
    hc_setting_text(record, "--freeze-rates", options->freeze_rates ? "on" : "off");
}

static const struct hc_store *ledger_of(const struct hc_kept *kept, const struct hc_tile *tile)
{
    return &((const struct hc_chemistry *)kept->owner)->each[tile->index].ledger;
}

void hc_keep_chemistry(struct hc_checkpoint *checkpoint, const struct hc_chemistry *chemistry,
                       const char *const *input_names)
{
    static const char *const names[HC_INPUT_FIELDS] = {[HC_STEP_FIELD] = "solver_step", [HC_SOURCE_FIELD] = "source"};
    struct hc_kept kept = {.precision = chemistry->precision,
                           .fields = hc_chemistry_fields(chemistry),
                           .field = chemistry->carried_fields,
                           .store_of = hc_kept_state};
    hc_checkpoint_keep_fields(checkpoint, kept, "", names, HC_INPUT_FIELDS);
    kept.field += HC_INPUT_FIELDS;
    hc_checkpoint_keep_fields(checkpoint, kept, "input_", input_names, chemistry->inputs);
    hc_checkpoint_keep(checkpoint, (struct hc_kept){"ledger", HC_IN_COLUMNS, HC_DOUBLE, chemistry->species * HC_ENTRIES,
                                                    .store_of = ledger_of, .owner = chemistry});
}

void hc_keep_moments(struct hc_checkpoint *checkpoint, struct hc_kept kept, const char *name)
{
    static const char *const moments[HC_MOMENTS - 1] = {"_x", "_y", "_z", "_xx", "_yy", "_zz", "_yz", "_xz", "_xy"};
    hc_checkpoint_keep_fields(checkpoint, kept, name, moments, HC_MOMENTS - 1);
}
