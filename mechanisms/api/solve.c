/* Running a solver on the caller's cells. */
#include <fenv.h>

#include "mechanisms/api/solver.h"

static struct hc_layout layout_of(const struct hc_array *array)
{
    return (struct hc_layout){.cell_stride = array->cell_stride,
                              .item_stride = array->item_stride,
                              .block_stride = array->block_stride ? array->block_stride : 64 * array->cell_stride,
                              .bits = !array->data               ? 0
                                      : array->type == HC_SINGLE ? 32
                                                                 : 64};
}

struct hc_call hc_solver_call(const struct hc_solver *solver, const struct hc_cells *cells, double start,
                              double duration)
{
    return (struct hc_call){.concentrations = layout_of(&cells->concentrations),
                            .inputs = layout_of(&cells->inputs),
                            .step_sizes = layout_of(&cells->step_sizes),
                            .fluxes = layout_of(&cells->fluxes),
                            .count = (int64_t)cells->count,
                            .start = start,
                            .duration = duration,
                            .first_step = solver->core->first_step,
                            .max_steps = solver->core->max_steps};
}

static struct hc_cpu_job job_of(struct hc_solver *solver, const struct hc_cells *cells, double start, double duration)
{
    const struct hc_solver_core *core = solver->core;
    return (struct hc_cpu_job){.tables = &core->plan->tables,
                               .method = core->method,
                               .words = hc_plan_words(core->plan),
                               .numbers = hc_plan_numbers(core->plan),
                               .reals = core->reals,
                               .executor = core->generated.calls,
                               .workspace = solver->workspace,
                               .call = hc_solver_call(solver, cells, start, duration),
                               .cells = cells,
                               .postmortem = &solver->postmortem};
}

/* A stride of 0 in an array that is written would make cells or items overwrite one another. */
static bool check_array(const struct hc_array *array, const char *name, size_t cells, int items, bool written,
                        GError **error)
{
    if (items == 0 || cells == 0)
        return true;
    if (!array->data)
        return hc_refuse(error, HC_NOWHERE, "the array of %s is NULL", name);
    if (array->type != HC_DOUBLE && array->type != HC_SINGLE)
        return hc_refuse(error, HC_NOWHERE, "the type of the %s must be HC_DOUBLE or HC_SINGLE", name);
    if (written && ((cells > 1 && array->cell_stride == 0) || (items > 1 && array->item_stride == 0)))
        return hc_refuse(error, HC_NOWHERE, "the %s need strides that are not 0", name);
    return true;
}

static bool check_call(const struct hc_solver *solver, const struct hc_cells *cells, double start, double duration,
                       GError **error)
{
    if (!solver || !cells)
        return hc_refuse(error, HC_NOWHERE, "the solver or the cells are NULL");
    if (!isfinite(start) || !(duration >= 0 && duration < 1e30))
        return hc_refuse(error, HC_NOWHERE, "the start must be finite and the duration from 0 to 1e30 s, not %g and %g",
                         start, duration);
    const struct hc_tables *t = &solver->core->plan->tables;
    return check_array(&cells->concentrations, "concentrations", cells->count, t->species, true, error) &&
           check_array(&cells->inputs, "inputs", cells->count, t->input_count, false, error) &&
           check_array(&cells->step_sizes, "step sizes", cells->count, cells->step_sizes.data != NULL, true, error) &&
           check_array(&cells->fluxes, "fluxes", cells->count, cells->fluxes.data ? t->reactions : 0, true, error) &&
           (!cells->fluxes.data || t->unknowns > t->species ||
            hc_refuse(error, HC_NOWHERE, "fluxes need a solver made with track_fluxes"));
}

/* A host may run with traps or flush-to-zero on; the kernels need neither, and leave its flags as they were. */
static void run(const struct hc_solver *solver, struct hc_cpu_job *job, double *rate_constants)
{
    fenv_t callers;
    fegetenv(&callers);
    fesetenv(FE_DFL_ENV);
    if (rate_constants)
        solver->core->kernel->report_rates(job, rate_constants);
    else
        solver->core->kernel->solve(job);
    fesetenv(&callers);
}

enum hc_status hc_solver_solve(struct hc_solver *solver, const struct hc_cells *cells, double start, double duration,
                               struct hc_outcome *outcome, struct hc_error *error)
{
    GError *cause = NULL;
    if (outcome)
        *outcome = (struct hc_outcome){0};
    if (!check_call(solver, cells, start, duration, &cause))
        return hc_error_export(cause, error);
    struct hc_cpu_job job = job_of(solver, cells, start, duration);
    run(solver, &job, NULL);
    if (outcome)
        *outcome = job.outcome;
    if (job.outcome.failed_cells && error)
        hc_describe_failure(solver, job.outcome.failure, start, error);
    return job.outcome.failed_cells ? HC_FAILED : HC_OK;
}

static struct hc_array from_cell(struct hc_array array, size_t cell)
{
    const struct hc_layout layout = layout_of(&array);
    const int64_t place = (int64_t)(cell / 64) * layout.block_stride + (int64_t)(cell % 64) * layout.cell_stride;
    if (array.data)
        array.data = (char *)array.data + place * (layout.bits / 8);
    return array;
}

static struct hc_cells one_cell(const struct hc_cells *cells, size_t cell)
{
    return (struct hc_cells){.count = 1,
                             .concentrations = from_cell(cells->concentrations, cell),
                             .inputs = from_cell(cells->inputs, cell),
                             .step_sizes = from_cell(cells->step_sizes, cell)};
}

enum hc_status hc_solver_rate_constants(struct hc_solver *solver, const struct hc_cells *cells, size_t cell,
                                        double time, double *rate_constants)
{
    if (!check_call(solver, cells, time, 0, NULL) || cell >= cells->count || !rate_constants)
        return HC_BAD_INPUT;
    const struct hc_cells one = one_cell(cells, cell);
    struct hc_cpu_job job = job_of(solver, &one, time, 0);
    run(solver, &job, rate_constants);
    return HC_OK;
}

/* A copy of the items of an array's first cell, in double precision. */
static struct hc_array copy_of(struct hc_array array, int items, double *values)
{
    for (int i = 0; array.data && i < items; i++)
        values[i] = array.type == HC_SINGLE ? ((float *)array.data)[i * array.item_stride]
                                            : ((double *)array.data)[i * array.item_stride];
    return (struct hc_array){.data = array.data ? values : NULL, .cell_stride = items, .item_stride = 1};
}

bool hc_solver_explain(struct hc_solver *solver, const struct hc_cells *cells, size_t cell, double start,
                       double duration, struct hc_error *explanation)
{
    if (!check_call(solver, cells, start, duration, NULL) || cell >= cells->count)
        return false;
    const int species = solver->core->plan->tables.species;
    g_autofree double *values = g_new(double, species + 1);
    struct hc_cells one = one_cell(cells, cell);
    one.concentrations = copy_of(one.concentrations, species, values);
    one.step_sizes = copy_of(one.step_sizes, 1, values + species);
    return hc_solver_solve(solver, &one, start, duration, NULL, explanation) == HC_FAILED;
}
