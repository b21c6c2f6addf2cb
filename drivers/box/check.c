/* hetchem check: what a mechanism holds, what it needs, and what is probably wrong with it. */
#include <math.h>

#include "base/error.h"
#include "base/json.h"
#include "drivers/commands.h"
#include "drivers/recipe.h"
#include "drivers/serial.h"
#include "formats/destination.h"

enum { LINE_WIDTH = 100 };

struct survey {
    const struct hc_mechanism *mechanism;
    char **variable, **fixed, **inputs, **missing, **warnings;
    int equations, reactions; /* a reaction with two sets of products has two equations */
    int jacobian_nonzeros, lu_nonzeros;
    double *rate_constants; /* of each equation; NULL while an input is missing */
};

static struct survey take_survey(const struct hc_mechanism *mechanism)
{
    struct survey survey = {.mechanism = mechanism,
                            .fixed = hc_mechanism_list(mechanism, HC_LIST_FIXED_SPECIES),
                            .inputs = hc_mechanism_list(mechanism, HC_LIST_INPUTS),
                            .missing = hc_mechanism_list(mechanism, HC_LIST_MISSING),
                            .equations = hc_mechanism_reaction_count(mechanism)};
    g_autoptr(GStrvBuilder) variable = g_strv_builder_new(), warnings = g_strv_builder_new();
    for (int s = 0; s < hc_mechanism_species_count(mechanism); s++)
        g_strv_builder_add(variable, hc_mechanism_species_name(mechanism, s));
    survey.variable = g_strv_builder_end(variable);
    for (enum hc_list kind = HC_LIST_WARNINGS; kind <= HC_LIST_FINDINGS; kind++) {
        char **list = hc_mechanism_list(mechanism, kind);
        for (char **warning = list; *warning; warning++)
            g_strv_builder_add(warnings, *warning);
        hc_list_free(list);
    }
    survey.warnings = g_strv_builder_end(warnings);
    for (int r = 0; r < survey.equations; r++)
        survey.reactions += hc_mechanism_equation(mechanism, r).number == r + 1;
    hc_mechanism_nonzeros(mechanism, &survey.jacobian_nonzeros, &survey.lu_nonzeros);
    if (!survey.missing[0]) {
        survey.rate_constants = g_new(double, survey.equations);
        hc_mechanism_rate_constants(mechanism, survey.rate_constants);
    }
    return survey;
}

static void clear_survey(struct survey *survey)
{
    g_strfreev(survey->variable);
    hc_list_free(survey->fixed);
    hc_list_free(survey->inputs);
    hc_list_free(survey->missing);
    g_strfreev(survey->warnings);
    g_free(survey->rate_constants);
}

static void print_names(const char *heading, char **names)
{
    int column = printf("%s (%u):", heading, g_strv_length(names));
    for (char **name = names; *name; name++) {
        if (name > names && column + strlen(*name) + 2 > LINE_WIDTH)
            column = printf("\n   ") - 1;
        column += printf(" %s%s", *name, name[1] ? "," : "");
    }
    putchar('\n');
}

static void print_text(const struct survey *survey, const char *source)
{
    printf("%s: %u variable species, %u fixed species, %d reactions\n", source, g_strv_length(survey->variable),
           g_strv_length(survey->fixed), survey->reactions);
    printf("Nonzeros: %d in the Jacobian, %d in its LU factors\n", survey->jacobian_nonzeros, survey->lu_nonzeros);
    print_names("Fixed species", survey->fixed);
    print_names("Inputs", survey->inputs);
    print_names("Missing", survey->missing);
    printf("Warnings (%u):\n", g_strv_length(survey->warnings));
    for (char **warning = survey->warnings; *warning; warning++)
        puts(*warning);
}

static void print_json_list(const char *key, char **items, const char *separator)
{
    printf("  \"%s\": [", key);
    for (char **item = items; *item; item++) {
        fputs(item > items ? separator : "", stdout);
        hc_json_print_string(*item);
    }
    puts("],");
}

static void print_json_values(const struct survey *survey)
{
    const char *separator = "";
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    fputs("  \"values\": {", stdout);
    for (char **const *list = (char **[]){survey->variable, survey->fixed, survey->inputs, NULL}; *list; list++)
        for (char **name = *list; *name; name++) {
            if (!g_hash_table_add(seen, *name))
                continue;
            fputs(separator, stdout);
            hc_json_print_string(*name);
            fputs(": ", stdout);
            hc_json_print_number(hc_mechanism_value(survey->mechanism, *name));
            separator = ", ";
        }
    puts("},");
}

static void print_json_terms(const struct hc_mechanism *mechanism, int reaction, const char *key, int first, int count)
{
    printf(", \"%s\": [", key);
    for (int i = 0; i < count; i++) {
        double coefficient;
        fputs(i > 0 ? ", [" : "[", stdout);
        hc_json_print_string(hc_mechanism_term(mechanism, reaction, first + i, &coefficient));
        fputs(", ", stdout);
        hc_json_print_number(coefficient);
        putchar(']');
    }
    putchar(']');
}

static void print_json_equations(const struct survey *survey)
{
    fputs("  \"equations\": [", stdout);
    for (int r = 0; r < survey->equations; r++) {
        const struct hc_equation equation = hc_mechanism_equation(survey->mechanism, r);
        printf("%s\n    {\"number\": %d, \"tag\": ", r > 0 ? "," : "", equation.number);
        hc_json_print_string(equation.tag);
        fputs(", \"file\": ", stdout);
        hc_json_print_string(equation.file);
        printf(", \"line\": %d", equation.line);
        print_json_terms(survey->mechanism, r, "reactants", 0, equation.reactant_count);
        print_json_terms(survey->mechanism, r, "products", equation.reactant_count, equation.product_count);
        if (survey->rate_constants) {
            fputs(", \"rate_constant\": ", stdout);
            hc_json_print_number(survey->rate_constants[r]);
        }
        putchar('}');
    }
    puts("\n  ]");
}

/* One per reaction: the sum over its branches. */
static void print_json_rate_constants(const struct survey *survey)
{
    g_autofree double *totals = g_new0(double, survey->equations);
    for (int r = 0; r < survey->equations; r++)
        totals[hc_mechanism_equation(survey->mechanism, r).number - 1] += survey->rate_constants[r];
    fputs("  \"rate_constants\": [", stdout);
    for (int r = 0; r < survey->reactions; r++) {
        fputs(r > 0 ? ", " : "", stdout);
        hc_json_print_number(totals[r]);
    }
    puts("],");
}

static void print_json(const struct survey *survey)
{
    puts("{");
    print_json_list("variable_species", survey->variable, ", ");
    print_json_list("fixed_species", survey->fixed, ", ");
    printf("  \"reactions\": %d,\n  \"jacobian_nonzeros\": %d,\n  \"lu_nonzeros\": %d,\n", survey->reactions,
           survey->jacobian_nonzeros, survey->lu_nonzeros);
    print_json_list("inputs", survey->inputs, ", ");
    print_json_list("missing", survey->missing, ", ");
    print_json_list("warnings", survey->warnings, ",\n    ");
    if (survey->rate_constants)
        print_json_rate_constants(survey);
    print_json_values(survey);
    print_json_equations(survey);
    puts("}");
}

static bool read_options(int argc, char **argv, struct hc_recipe *recipe, gboolean *json, GError **error)
{
    g_autoptr(GOptionContext) context = g_option_context_new("MECHANISM");
    g_option_context_set_summary(context,
                                 "Lists what a mechanism holds and needs, and what is probably wrong with it.\n"
                                 "MECHANISM is a built-in name, or a KPP or MUSICA file.");
    hc_recipe_add_options(recipe, context);
    const GOptionEntry entries[] = {
        {"json", 0, 0, G_OPTION_ARG_NONE, json, "Print one JSON object, with the equations and rate constants", NULL},
        {"mechanism", 0, G_OPTION_FLAG_HIDDEN, G_OPTION_ARG_FILENAME, &recipe->source, NULL, NULL},
        {0},
    };
    g_option_context_add_main_entries(context, entries, NULL);
    if (!hc_parse_command(context, &argc, &argv, error))
        return false;
    if (argc != (recipe->source ? 1 : 2))
        return hc_refuse(error, HC_NOWHERE, "check needs one mechanism, as in `hetchem check saprc99`");
    if (!recipe->source)
        recipe->source = g_strdup(argv[1]);
    return true;
}

static bool check(int argc, char **argv, GError **error)
{
    struct hc_recipe recipe = {0};
    gboolean json = FALSE;
    struct hc_mechanism *mechanism =
        read_options(argc, argv, &recipe, &json, error) ? hc_recipe_load(&recipe, error) : NULL;
    struct hc_destination output;
    bool done = mechanism && hc_destination_open(&output, NULL, error);
    if (done) {
        struct survey survey = take_survey(mechanism);
        if (json)
            print_json(&survey);
        else
            print_text(&survey, recipe.source);
        clear_survey(&survey);
        done = hc_destination_commit(&output, error);
    }
    hc_mechanism_free(mechanism);
    hc_recipe_clear(&recipe);
    return done;
}

int hc_command_check(int argc, char **argv)
{
    return hc_run_serially(check, argc, argv);
}
