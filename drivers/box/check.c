/* hetchem check: what a mechanism holds, what it needs, and what is probably wrong with it. */
#include <math.h>

#include "base/emit.h"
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

static struct hc_yaml *list_of(char **texts)
{
    struct hc_yaml *list = hc_yaml_new_list();
    for (char **text = texts; *text; text++)
        hc_yaml_append(list, hc_yaml_new_text(*text));
    return list;
}

static struct hc_yaml *values_of(const struct survey *survey)
{
    struct hc_yaml *values = hc_yaml_new_map();
    for (char **const *list = (char **[]){survey->variable, survey->fixed, survey->inputs, NULL}; *list; list++)
        for (char **name = *list; *name; name++)
            hc_yaml_set(values, *name, hc_yaml_new_number(hc_mechanism_value(survey->mechanism, *name)));
    return values;
}

static struct hc_yaml *terms_of(const struct hc_mechanism *mechanism, int reaction, int first, int count)
{
    struct hc_yaml *terms = hc_yaml_new_list();
    for (int i = 0; i < count; i++) {
        double coefficient;
        struct hc_yaml *term = hc_yaml_append(terms, hc_yaml_new_list());
        hc_yaml_append(term, hc_yaml_new_text(hc_mechanism_term(mechanism, reaction, first + i, &coefficient)));
        hc_yaml_append(term, hc_yaml_new_number(coefficient));
    }
    return terms;
}

static struct hc_yaml *equations_of(const struct survey *survey)
{
    struct hc_yaml *equations = hc_yaml_new_list();
    for (int r = 0; r < survey->equations; r++) {
        const struct hc_equation equation = hc_mechanism_equation(survey->mechanism, r);
        struct hc_yaml *entry = hc_yaml_append(equations, hc_yaml_new_map());
        hc_yaml_set(entry, "number", hc_yaml_new_number(equation.number));
        hc_yaml_set(entry, "tag", hc_yaml_new_text(equation.tag));
        hc_yaml_set(entry, "file", hc_yaml_new_text(equation.file));
        hc_yaml_set(entry, "line", hc_yaml_new_number(equation.line));
        hc_yaml_set(entry, "reactants", terms_of(survey->mechanism, r, 0, equation.reactant_count));
        hc_yaml_set(entry, "products", terms_of(survey->mechanism, r, equation.reactant_count, equation.product_count));
        if (survey->rate_constants)
            hc_yaml_set(entry, "rate_constant", hc_yaml_new_number(survey->rate_constants[r]));
    }
    return equations;
}

/* One per reaction: the sum over its branches. */
static struct hc_yaml *rate_constants_of(const struct survey *survey)
{
    g_autofree double *totals = g_new0(double, survey->equations);
    for (int r = 0; r < survey->equations; r++)
        totals[hc_mechanism_equation(survey->mechanism, r).number - 1] += survey->rate_constants[r];
    struct hc_yaml *list = hc_yaml_new_list();
    for (int r = 0; r < survey->reactions; r++)
        hc_yaml_append(list, hc_yaml_new_number(totals[r]));
    return list;
}

static void print_json(const struct survey *survey)
{
    g_autoptr(hc_yaml_t) root = hc_yaml_new_map();
    hc_yaml_set(root, "variable_species", list_of(survey->variable));
    hc_yaml_set(root, "fixed_species", list_of(survey->fixed));
    hc_yaml_set(root, "reactions", hc_yaml_new_number(survey->reactions));
    hc_yaml_set(root, "jacobian_nonzeros", hc_yaml_new_number(survey->jacobian_nonzeros));
    hc_yaml_set(root, "lu_nonzeros", hc_yaml_new_number(survey->lu_nonzeros));
    hc_yaml_set(root, "inputs", list_of(survey->inputs));
    hc_yaml_set(root, "missing", list_of(survey->missing));
    hc_yaml_set(root, "warnings", list_of(survey->warnings));
    if (survey->rate_constants)
        hc_yaml_set(root, "rate_constants", rate_constants_of(survey));
    hc_yaml_set(root, "values", values_of(survey));
    hc_yaml_set(root, "equations", equations_of(survey));
    g_autofree char *text = hc_json_document(root);
    fputs(text, stdout);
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
