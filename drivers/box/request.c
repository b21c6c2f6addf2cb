#include "drivers/box/request.h"

#include <math.h>

#include "base/number.h"
#include "drivers/options.h"
#include "drivers/serial.h"
#include "formats/staged.h"

#define MAX_OUTPUT_TIMES 1e8

static gboolean set_option(const char *option, const char *text, gpointer data, GError **error)
{
    struct hc_box_request *request = data;
    if (g_str_equal(option, "--hold-time"))
        return request->solver.hold_time = true;
    if (g_str_equal(option, "--follow-switches"))
        return request->solver.follow_switches = true;
    if (g_str_equal(option, "--start"))
        return hc_parse_number(option, text, &request->start, error);
    if (g_str_equal(option, "--every"))
        return hc_parse_positive(option, text, &request->every, error);
    if (g_str_equal(option, "--duration"))
        return hc_parse_number(option, text, &request->duration, error) &&
               (request->duration >= 0 ||
                hc_refuse(error, HC_NOWHERE, "--duration cannot be negative, as %s is", text));
    double steps;
    if (!hc_parse_positive(option, text, &steps, error))
        return FALSE;
    if (steps > G_MAXINT || steps != floor(steps))
        return hc_refuse(error, HC_NOWHERE, "%s needs a whole number up to %d, not %s", option, G_MAXINT, text);
    request->solver.max_steps = (int)steps;
    return TRUE;
}

/* For the options whose second use would drop a file without a word. */
static gboolean set_file(const char *option, const char *text, gpointer data, GError **error)
{
    struct hc_box_request *r = data;
    char **path = g_str_equal(option, "--mechanism") ? &r->recipe.source
                  : g_str_equal(option, "--cells")   ? &r->cells
                  : g_str_equal(option, "--output")  ? &r->outputs[HC_BOX_CONCENTRATIONS]
                  : g_str_equal(option, "--fluxes")  ? &r->outputs[HC_BOX_FLUXES]
                                                     : &r->outputs[HC_BOX_RATE_CONSTANTS];
    if (*path && !g_str_equal(*path, text))
        return hc_refuse(error, HC_NOWHERE, "%s takes one file, but is given both '%s' and '%s'", option, *path, text);
    if (!*path)
        *path = g_strdup(text);
    return TRUE;
}

static const GOptionArg file = G_OPTION_ARG_FILENAME, list = G_OPTION_ARG_FILENAME_ARRAY, call = G_OPTION_ARG_CALLBACK;

void hc_box_add_solver_options(struct hc_box_request *r, GOptionContext *context, const GOptionEntry *own)
{
    const GOptionEntry entries[] = {
        {"species-rtol", 0, 0, list, &r->species_rtol, "One species' relative tolerance", "SPECIES=R"},
        {"species-atol", 0, 0, list, &r->species_atol, "One species' absolute tolerance", "SPECIES=A"},
        {"max-steps", 0, 0, call, set_option, "The most steps for a cell in one call (1000000)", "N"},
        {"hold-time", 0, G_OPTION_FLAG_NO_ARG, call, set_option, "Rates read the clock only at each call's middle",
         NULL},
        {"follow-switches", 0, G_OPTION_FLAG_NO_ARG, call, set_option,
         "With --hold-time, the clock still runs where a rate jumps or pulses", NULL},
        {"concentration-unit", 0, 0, file, &r->concentration_unit,
         "Concentrations are multiples of this input or fixed species", "NAME"},
        {0},
    };
    g_option_context_set_main_group(context, g_option_group_new(NULL, NULL, NULL, r, NULL));
    g_option_context_add_main_entries(context, own, NULL);
    g_option_context_add_main_entries(context, entries, NULL);
    hc_recipe_add_options(&r->recipe, context);
    g_option_context_add_group(context, hc_solver_option_group(&r->solver));
}

static void add_options(struct hc_box_request *r, GOptionContext *context)
{
    const GOptionEntry entries[] = {
        {"mechanism", 0, G_OPTION_FLAG_FILENAME, call, set_file, "A built-in name, or a KPP or MUSICA file", "M"},
        {"duration", 0, 0, call, set_option, "Seconds to integrate", "S"},
        {"start", 0, 0, call, set_option, "The clock at the start (the file's TSTART, or 0)", "S"},
        {"every", 0, 0, call, set_option, "Write rows at this interval, not only at the end", "S"},
        {"cells", 0, G_OPTION_FLAG_FILENAME, call, set_file, "A row per cell, a column per species or input",
         "FILE.csv"},
        {"series", 0, 0, list, &r->series, "Inputs that vary: a row per time, joined by straight lines", "FILE.csv"},
        {"output", 0, G_OPTION_FLAG_FILENAME, call, set_file, "The concentrations (standard output)", "FILE.csv"},
        {"fluxes", 0, G_OPTION_FLAG_FILENAME, call, set_file, "Each reaction's rate, integrated over time", "FILE.csv"},
        {"rate-constants", 0, G_OPTION_FLAG_FILENAME, call, set_file, "Each reaction's rate constant", "FILE.csv"},
        {"budget", 0, 0, list, &r->budgets, "Print a species' largest sources and sinks", "SPECIES"},
        {"replay", 0, 0, file, &r->replay, "The script that repeats a failed cell (failed-cell.sh)", "FILE"},
        {"quiet", 0, 0, G_OPTION_ARG_NONE, &r->quiet, "Print no warnings", NULL},
        {0},
    };
    hc_box_add_solver_options(r, context, entries);
}

static bool is_stream(const char *path)
{
    return g_str_equal(path, "-") ||
           (g_file_test(path, G_FILE_TEST_EXISTS) && !g_file_test(path, G_FILE_TEST_IS_REGULAR));
}

bool hc_box_check_outputs(const struct hc_box_request *r, const struct hc_mechanism *mechanism, GError **error)
{
    const char *files[] = {r->outputs[0], r->outputs[1], r->outputs[2], r->replay, r->cells};
    for (size_t output = 0; output <= HC_BOX_TABLES; output++) {
        bool taken = hc_is_mechanism_file(mechanism, files[output]);
        for (size_t other = output + 1; other < G_N_ELEMENTS(files); other++)
            taken |= hc_same_file(files[output], files[other]);
        for (char **series = r->series; series && *series; series++)
            taken |= hc_same_file(files[output], *series);
        if (taken && !is_stream(files[output]))
            return hc_refuse(error, HC_NOWHERE, "'%s' would be overwritten; give each output a file of its own",
                             files[output]);
    }
    return true;
}

bool hc_box_request_parse(struct hc_box_request *request, int argc, char **argv, GError **error)
{
    *request = (struct hc_box_request){.start = NAN, .duration = NAN, .every = NAN};
    g_autoptr(GOptionContext) context = g_option_context_new("--mechanism M --duration S");
    g_option_context_set_summary(context, "Integrates a mechanism in one or many well-mixed cells.");
    add_options(request, context);
    if (!hc_parse_command(context, &argc, &argv, error))
        return false;
    if (argc > 1)
        return hc_refuse(error, HC_NOWHERE,
                         "box does not expect '%s'; a mechanism follows --mechanism, and cells --cells", argv[1]);
    if (!request->recipe.source || isnan(request->duration))
        return hc_refuse(error, HC_NOWHERE, "box needs %s, as in `hetchem box --mechanism saprc99 --duration 600`",
                         request->recipe.source ? "--duration" : "--mechanism");
    if (request->duration / request->every > MAX_OUTPUT_TIMES)
        return hc_refuse(error, HC_NOWHERE, "--every %g gives more than %g times; make it longer", request->every,
                         MAX_OUTPUT_TIMES);
    request->solver.concentration_unit = request->concentration_unit;
    request->solver.track_fluxes = request->outputs[HC_BOX_FLUXES] || request->budgets;
    return true;
}

void hc_box_request_clear(struct hc_box_request *request)
{
    hc_recipe_clear(&request->recipe);
    g_free(request->cells);
    g_strfreev(request->series);
    g_free(request->replay);
    g_free(request->concentration_unit);
    for (int i = 0; i < HC_BOX_TABLES; i++)
        g_free(request->outputs[i]);
    g_strfreev(request->species_rtol);
    g_strfreev(request->species_atol);
    g_strfreev(request->budgets);
}
