#include "box/request.h"

#include "formats/staged.h"

#define MAX_OUTPUT_TIMES 1e8
#define FIELD(name) .offset = offsetof(struct hc_box_request, name)

const struct hc_option hc_box_options[] = {
    {NULL, "mechanism", "M", "A built-in name, or a KPP or MUSICA file", HC_ONE_FILE, FIELD(spec.source)},
    {NULL, "duration", "S", "Seconds to integrate", FIELD(duration), .range = HC_NOT_NEGATIVE},
    {NULL, "start", "S", "The clock at the start (the file's TSTART, or 0)", FIELD(start)},
    {NULL, "every", "S", "Write rows at this interval, not only at the end", FIELD(every), .range = HC_POSITIVE},
    {NULL, "cells", "FILE.csv", "A row per cell, a column per species or input", HC_ONE_FILE, FIELD(cells)},
    {NULL, "series", "FILE.csv", "Inputs that vary: a row per time, joined by straight lines", HC_APPENDED,
     FIELD(series)},
    {NULL, "output", "FILE.csv", "The concentrations (standard output)", HC_ONE_FILE,
     FIELD(outputs[HC_BOX_CONCENTRATIONS])},
    {NULL, "fluxes", "FILE.csv", "Each reaction's rate, integrated over time", HC_ONE_FILE,
     FIELD(outputs[HC_BOX_FLUXES])},
    {NULL, "rate-constants", "FILE.csv", "Each reaction's rate constant", HC_ONE_FILE,
     FIELD(outputs[HC_BOX_RATE_CONSTANTS])},
    {NULL, "budget", "SPECIES", "Print a species' largest sources and sinks", HC_APPENDED, FIELD(budgets)},
    {NULL, "replay", "FILE", "The script that repeats a failed cell (failed-cell.sh)", HC_OPTION_TEXT, FIELD(replay)},
    {NULL, "quiet", NULL, "Print no warnings", HC_OPTION_SWITCH, FIELD(quiet)},
    {0}};

const struct hc_option hc_tolerance_options[] = {
    {NULL, "species-rtol", "SPECIES=R", "One species' relative tolerance", HC_APPENDED, FIELD(species_rtol)},
    {NULL, "species-atol", "SPECIES=A", "One species' absolute tolerance", HC_APPENDED, FIELD(species_atol)},
    {0}};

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
            return hc_fail(error, HC_BAD_INPUT, "'%s' would be overwritten; give each output a file of its own",
                           files[output]);
    }
    return true;
}

bool hc_box_check_request(const struct hc_box_request *request, GError **error)
{
    if (!request->spec.source || isnan(request->duration))
        return hc_fail(error, HC_BAD_INPUT, "box needs %s, as in `hetchem box --mechanism saprc99 --duration 600`",
                       request->spec.source ? "--duration" : "--mechanism");
    if (request->duration / request->every > MAX_OUTPUT_TIMES)
        return hc_fail(error, HC_BAD_INPUT, "--every %g gives more than %g times; make it longer", request->every,
                       MAX_OUTPUT_TIMES);
    return true;
}

void hc_box_request_clear(struct hc_box_request *request)
{
    hc_mechanism_spec_clear(&request->spec);
    g_free(request->cells);
    g_strfreev(request->series);
    for (int i = 0; i < HC_BOX_TABLES; i++)
        g_free(request->outputs[i]);
    g_strfreev(request->species_rtol);
    g_strfreev(request->species_atol);
    g_strfreev(request->budgets);
}
