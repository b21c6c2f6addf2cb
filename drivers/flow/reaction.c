#include "drivers/flow/reaction.h"

#include "base/error.h"
#include "mechanisms/model/mechanism.h"
#include "runtime/job.h"

#define GAS_CONSTANT 8.31446261815324 /* J mol-1 K-1 */
#define AVOGADRO 6.02214076e23

static bool create_solver(struct hc_flow *flow, GError **error)
{
    static const char *const inputs[HC_GAS_INPUTS] = {[HC_GAS_TEMPERATURE] = "TEMP", [HC_GAS_AIR] = "AIR"};
    const int *cells = flow->problem->cells;
    struct hc_solver_options options = flow->solving;
    struct hc_error refusal;
    options.inputs = inputs;
    options.input_count = HC_GAS_INPUTS;
    options.concentration_unit = inputs[HC_GAS_AIR];
    options.expected_solves = (double)cells[HC_X] * cells[HC_X] * cells[HC_Y] * cells[HC_Z];
    return hc_error_import(hc_solver_create(flow->problem->mechanism, &options, &flow->chemistry.solver, &refusal),
                           &refusal, error);
}

bool hc_flow_start_reactions(struct hc_flow *flow, GError **error)
{
    const struct hc_flow_case *problem = flow->problem;
    const int carried = HC_FIRST_TRACER + hc_flow_species(problem);
    flow->chemistry = (struct hc_chemistry){flow->tiles,
                                            flow->session->isa,
                                            flow->solving.precision,
                                            .species = hc_mechanism_species_count(problem->mechanism),
                                            .carried_fields = carried,
                                            .inputs = HC_GAS_INPUTS};
    flow->conditions =
        (struct hc_conditions){problem->molar_mass / GAS_CONSTANT,
                               AVOGADRO / problem->molar_mass * 1e-6 / problem->mechanism->molecules_per_unit,
                               problem->gas,
                               hc_gas_fields(problem->gas.fluids),
                               flow->advector.fields,
                               carried + HC_INPUT_FIELDS};
    /* Rank 0 goes first, so that it alone compiles a kernel for the cache. */
    if (hc_job.rank == 0)
        create_solver(flow, error);
    if (hc_job_agree(error) && (hc_job.rank == 0 || create_solver(flow, error)))
        hc_chemistry_start(&flow->chemistry, NULL, error);
    return hc_job_agree(error);
}

bool hc_flow_react(struct hc_flow *flow, double seconds, GError **error)
{
    struct hc_chemistry *chemistry = &flow->chemistry;
    const double start = hc_mechanism_start_time(flow->problem->mechanism) + flow->time;
    hc_conditions_submit(&flow->dynamics, flow->conditions);
    hc_chemistry_submit(chemistry, start, seconds);

    const struct hc_failed_cell *failed = hc_chemistry_wait(chemistry, chemistry->submitted_calls);
    if (hc_tasks_check(error) && failed) {
        const struct hc_cells cell = hc_chemistry_cells(chemistry, failed->fields, HC_DOUBLE, 1, 1);
        struct hc_error why = {"the solver failed"};
        hc_solver_explain(chemistry->solver, &cell, 0, start, seconds, &why);
        hc_fail(error, HC_FAILED, "the chemistry of cell (%d, %d, %d) failed after step %lld, from t = %.6g s: %s",
                failed->at[HC_X], failed->at[HC_Y], failed->at[HC_Z], (long long)flow->steps + 2, flow->time,
                why.message);
    }
    return hc_job_agree(error);
}
