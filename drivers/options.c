#include "drivers/options.h"

#include "base/number.h"

static const char *const precisions[] = {[HC_DOUBLE] = "double", [HC_SINGLE] = "single", NULL};

const char *hc_precision_name(enum hc_precision precision)
{
    return precisions[precision];
}

static gboolean set_solver_option(const char *option, const char *text, gpointer data, GError **error)
{
    struct hc_solver_options *options = data;
    int choice = 0;
    if (g_str_equal(option, "--rtol"))
        return hc_parse_positive(option, text, &options->rtol, error);
    if (g_str_equal(option, "--atol"))
        return hc_parse_positive(option, text, &options->atol, error);
    if (g_str_equal(option, "--first-step"))
        return hc_parse_positive(option, text, &options->first_step, error);
    if (g_str_equal(option, "--method")) {
        options->method = g_intern_string(text);
    } else if (g_str_equal(option, "--controller")) {
        options->controller = g_intern_string(text);
    } else if (g_str_equal(option, "--norm")) {
        options->norm = g_intern_string(text);
    } else if (g_str_equal(option, "--freeze-rates")) {
        options->freeze_rates = true;
    } else if (g_str_equal(option, "--precision")) {
        if (!hc_parse_choice(option, text, precisions, &choice, error))
            return FALSE;
        options->precision = choice;
    } else {
        if (!hc_parse_choice(option, text, (const char *[]){"auto", "table", "generated", NULL}, &choice, error))
            return FALSE;
        options->executor = choice;
    }
    return TRUE;
}

GOptionGroup *hc_solver_option_group(struct hc_solver_options *options)
{
    static const GOptionEntry entries[] = {
        {"precision", 0, 0, G_OPTION_ARG_CALLBACK, set_solver_option, "double (the default) or single", "NAME"},
        {"method", 0, 0, G_OPTION_ARG_CALLBACK, set_solver_option,
         "ros2, ros3, ros4, rodas3, rodas3.1 or rodas4 (" HC_DEFAULT_METHOD ")", "NAME"},
        {"controller", 0, 0, G_OPTION_ARG_CALLBACK, set_solver_option,
         "Of the step size: eager, or KPP's standard (" HC_DEFAULT_CONTROLLER ")", "NAME"},
        {"norm", 0, 0, G_OPTION_ARG_CALLBACK, set_solver_option,
         "Of the errors: max, or KPP's rms (" HC_DEFAULT_NORM ")", "NAME"},
        {"rtol", 0, 0, G_OPTION_ARG_CALLBACK, set_solver_option,
         "Relative tolerance (" G_STRINGIFY(HC_DEFAULT_RTOL) ")", "R"},
        {"atol", 0, 0, G_OPTION_ARG_CALLBACK, set_solver_option,
         "Absolute tolerance in the mechanism's units (from each cell)", "A"},
        {"first-step", 0, 0, G_OPTION_ARG_CALLBACK, set_solver_option,
         "The solver's first step (" G_STRINGIFY(HC_DEFAULT_FIRST_STEP) " s)", "S"},
        {"executor", 0, 0, G_OPTION_ARG_CALLBACK, set_solver_option,
         "auto (the default), table or generated; all give the same bits", "NAME"},
        {"freeze-rates", 0, G_OPTION_FLAG_NO_ARG, G_OPTION_ARG_CALLBACK, set_solver_option,
         "Rates read concentrations, such as RO2 sums, only at the start of each call", NULL},
        {0},
    };
    GOptionGroup *group = g_option_group_new("solver", "Solver Options:", "Show the solver's options", options, NULL);
    g_option_group_add_entries(group, entries);
    return group;
}
