/* Everything that hetchem box can refuse, before it starts to work. */
#include <math.h>

#include "base/number.h"
#include "box/run.h"

static bool find_variable_species(const struct hc_mechanism *mechanism, const char *option, const char *name,
                                  int *species, GError **error)
{
    struct hc_error cause;
    *species = hc_mechanism_species_index(mechanism, name);
    if (*species < 0 && hc_mechanism_find(mechanism, name, species, &cause) != HC_OK)
        return hc_fail(error, HC_BAD_INPUT, "%s: %s", option, cause.message);
    return *species < hc_mechanism_species_count(mechanism) ||
           hc_fail(error, HC_BAD_INPUT, "%s needs a variable species, which %s is not", option, name);
}

static bool read_tolerances(const struct hc_mechanism *mechanism, const char *option, char **assignments,
                            double **tolerances, GError **error)
{
    *tolerances = assignments ? g_new0(double, hc_mechanism_species_count(mechanism)) : NULL;
    for (char **assignment = assignments; assignment && *assignment; assignment++) {
        const char *text;
        int species;
        g_autofree char *name = hc_split_assignment(option, *assignment, &text, error);
        if (!name || !find_variable_species(mechanism, option, name, &species, error) ||
            !hc_parse_positive(option, text, *tolerances + species, error))
            return false;
    }
    return true;
}

bool hc_box_read_tolerances(const struct hc_box_request *request, const struct hc_mechanism *mechanism, double **rtol,
                            double **atol, GError **error)
{
    return read_tolerances(mechanism, "--species-rtol", request->species_rtol, rtol, error) &&
           read_tolerances(mechanism, "--species-atol", request->species_atol, atol, error);
}

/* Each --budget is a name or, unless a species is so named, several with commas between them. */
static bool read_budgets(struct hc_box_run *box, GError **error)
{
    box->budgets = g_array_new(FALSE, FALSE, sizeof(int));
    for (char **text = box->request.budgets; text && *text; text++) {
        g_auto(GStrv) names = g_strsplit(*text, ",", hc_mechanism_knows(*text, box->mechanism, NULL) ? 1 : -1);
        for (char **name = names; *name; name++) {
            int species;
            if (!find_variable_species(box->mechanism, "--budget", g_strstrip(*name), &species, error))
                return false;
            g_array_append_val(box->budgets, species);
        }
    }
    return true;
}

/* The run's work, in solves of about a dozen steps. A third-order method's steps grow as the inverse cube root of the
 * tolerance; they lengthen as a cell settles, to about a dozen an hour; and every row or knot takes at least one. */
static double expected_solves(const struct hc_box_run *box)
{
    const struct hc_box_request *request = &box->request;
    const double tightness = request->solver.rtol > 0 ? cbrt(1e-3 / request->solver.rtol) : 1;
    const double rows = isnan(request->every) ? 0 : request->duration / request->every;
    double knots = 0;
    for (int i = 0; i < box->series.file_count; i++)
        knots += (double)(box->series.files[i].last - box->series.files[i].first);
    const double hours = fmin(request->duration / 3600, 1000); /* longer runs are of slow chemistry */
    const size_t cells = MAX(box->ensemble.count, 8);          /* fewer still take a whole vector's time */
    return (double)cells * (tightness * (1 + hours) + (rows + knots) / 12);
}

static bool create_solver(struct hc_box_run *box, GError **error)
{
    struct hc_solver_options *options = &box->request.solver;
    options->species_rtol = box->species_rtol;
    options->species_atol = box->species_atol;
    options->inputs = (const char *const *)box->ensemble.input_names->pdata;
    options->input_count = (int)box->ensemble.input_names->len;
    options->expected_solves = expected_solves(box);
    struct hc_error cause;
    return hc_error_import(hc_solver_create(box->mechanism, options, &box->solver, &cause), &cause, error);
}

static bool allocate_cells(struct hc_box_run *box, GError **error)
{
    const size_t count = box->ensemble.count, row = box->reaction_count * sizeof(double);
    box->cells = hc_ensemble_cells(&box->ensemble);
    box->cells.step_sizes = (struct hc_array){g_new0(double, count), HC_DOUBLE, 1, 1, 0};
    box->cells.statuses = g_new0(enum hc_cell_status, count);
    box->failed = g_new0(bool, count);
    if (!box->request.solver.track_fluxes)
        return true;
    box->cells.fluxes = (struct hc_array){g_try_malloc0_n(count, row), HC_DOUBLE, box->reaction_count, 1, 0};
    box->row_fluxes = g_try_malloc0_n(count, row);
    box->run_fluxes = g_try_malloc0_n(count, row);
    return (box->cells.fluxes.data && box->row_fluxes && box->run_fluxes) ||
           hc_fail(error, HC_BAD_INPUT, "the fluxes of %zu cells do not fit in memory; split the table", count);
}

static bool read_cells(struct hc_box_run *box, GError **error)
{
    const struct hc_box_request *request = &box->request;
    const struct hc_shared_inputs shared = {box->series.input_names, box->series.column_names, box->series.start_values,
                                            request->solver.concentration_unit};
    return hc_ensemble_read(&box->ensemble, request->cells, box->mechanism, &request->spec, &shared, error);
}

static bool open_tables(struct hc_box_run *box, GError **error)
{
    int on_stdout = 0;
    for (int i = 0; i < HC_BOX_TABLES; i++) {
        const char *path = box->request.outputs[i];
        if ((path || i == HC_BOX_CONCENTRATIONS) && !hc_destination_open(&box->tables[i], path, error))
            return false;
        on_stdout += box->tables[i].stream == stdout && g_strcmp0(path, "/dev/null") != 0;
    }
    return on_stdout <= 1 || hc_fail(error, HC_BAD_INPUT, "only one table can go to the standard output; use --output");
}

bool hc_box_prepare(struct hc_box_run *box, GError **error)
{
    struct hc_box_request *request = &box->request;
    if (!hc_box_check_request(request, error) || !(box->mechanism = hc_mechanism_spec_load(&request->spec, error)))
        return false;
    request->solver.track_fluxes = request->outputs[HC_BOX_FLUXES] || request->budgets;
    box->reaction_count = hc_mechanism_reaction_count(box->mechanism);
    if (isnan(request->start))
        request->start = hc_mechanism_start_time(box->mechanism);
    return hc_box_check_outputs(request, box->mechanism, error) &&
           hc_series_read(&box->series, request->series, box->mechanism, &request->spec, request->start,
                          request->start + request->duration, error) &&
           read_cells(box, error) &&
           hc_box_read_tolerances(request, box->mechanism, &box->species_rtol, &box->species_atol, error) &&
           read_budgets(box, error) && open_tables(box, error) && allocate_cells(box, error) &&
           create_solver(box, error) && hc_box_check_rates(box, error);
}

void hc_box_clear(struct hc_box_run *box)
{
    for (int i = 0; i < HC_BOX_TABLES; i++)
        hc_destination_close(&box->tables[i]);
    g_free(box->failed);
    g_free(box->run_fluxes);
    g_free(box->row_fluxes);
    g_free(box->cells.fluxes.data);
    g_free(box->cells.statuses);
    g_free(box->cells.step_sizes.data);
    hc_solver_free(box->solver);
    g_clear_pointer(&box->budgets, g_array_unref);
    g_free(box->species_atol);
    g_free(box->species_rtol);
    hc_ensemble_clear(&box->ensemble);
    hc_series_clear(&box->series);
    hc_mechanism_free(box->mechanism);
    hc_box_request_clear(&box->request);
}
