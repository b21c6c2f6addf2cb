#include "drivers/checkpoint/chemistry.h"

#include "base/number.h"
#include "base/solver_options.h"
#include "mechanisms/model/mechanism.h"

#define CELLS_OWN_ATOL "from each cell"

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

static void require_name(GKeyFile *record, const char *option, const char *name)
{
    g_autofree char *lower = g_ascii_strdown(name, -1);
    hc_setting_text(record, option, lower);
}

/* Version 0.1.0 saved no norm, and saved its defaults as if they had been given. Each counts as not given, so the run
 * takes today's default unless it asks for the old value. */
static void upgrade_defaults(const struct hc_checkpoint *checkpoint, const struct hc_mechanism *mechanism)
{
    g_autofree char *saved_norm = hc_setting_get(checkpoint->saved, "--norm", NULL);
    if (saved_norm)
        return;
    const struct hc_decimal one_molecule = hc_spell_number(1 / mechanism->molecules_per_unit);
    const struct {
        const char *option, *then, *now;
    } defaults[] = {{"--norm", "rms", HC_DEFAULT_NORM},
                    {"--controller", "standard", HC_DEFAULT_CONTROLLER},
                    {"--atol", one_molecule.text, CELLS_OWN_ATOL},
                    {"--first-step", "1", G_STRINGIFY(HC_DEFAULT_FIRST_STEP)}};
    g_autoptr(GString) changes = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(defaults); i++) {
        g_autofree char *saved = hc_setting_get(checkpoint->saved, defaults[i].option, defaults[i].then);
        g_autofree char *wanted = hc_setting_get(checkpoint->record, defaults[i].option, NULL);
        const bool renewed = g_str_equal(saved, defaults[i].then) && g_str_equal(wanted, defaults[i].now);
        hc_setting_text(checkpoint->saved, defaults[i].option, renewed ? wanted : saved);
        if (renewed)
            g_string_append_printf(changes, "%s%s %s (was %s)", changes->len ? ", " : "", defaults[i].option, wanted,
                                   saved);
    }
    if (changes->len)
        hc_session_note(
            checkpoint->session,
            "note: %s has an earlier version's solver settings; the run goes on under the corrected defaults: %s",
            checkpoint->restart, changes->str);
}

void hc_require_chemistry(struct hc_checkpoint *checkpoint, const struct hc_chemistry *chemistry,
                          const struct hc_mechanism *mechanism, const struct hc_solver_options *options,
                          const double *typical_inputs)
{
    GKeyFile *record = checkpoint->record;
    hc_setting_digest(record, "mechanism's species", digest_species(mechanism));
    hc_setting_digest(record, "mechanism's equations", digest_equations(mechanism));
    hc_setting_digest(record, "mechanism's fixed species", digest_fixed_species(mechanism));
    hc_setting_digest(record, "mechanism's rate constants", digest_rates(chemistry, mechanism, typical_inputs));

    require_name(record, "--method", options->method ? options->method : HC_DEFAULT_METHOD);
    require_name(record, "--controller", options->controller ? options->controller : HC_DEFAULT_CONTROLLER);
    require_name(record, "--norm", options->norm ? options->norm : HC_DEFAULT_NORM);
    hc_setting_number(record, "--rtol", options->rtol != 0 ? options->rtol : HC_DEFAULT_RTOL);
    hc_setting_text(record, "--atol", options->atol != 0 ? hc_spell_number(options->atol).text : CELLS_OWN_ATOL);
    hc_setting_number(record, "--first-step", options->first_step != 0 ? options->first_step : HC_DEFAULT_FIRST_STEP);
    if (checkpoint->saved)
        upgrade_defaults(checkpoint, mechanism);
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
