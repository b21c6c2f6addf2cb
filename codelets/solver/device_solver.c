#include "codelets/solver/device_solver.h"

#include "codelets/solver/pack.h"
#include "mechanisms/api/solver.h"

_Static_assert(sizeof(struct hc_batch) + HC_MOST_ARGUMENTS * sizeof(void *) <= 1024,
               "OpenCL promises a kernel only 1024 bytes of arguments");

extern const struct hc_program hc_program_solver_team, hc_program_solver_thread;

static const struct hc_program *program_of(const struct hc_device_solver *solver)
{
    return solver->teams ? &hc_program_solver_team : &hc_program_solver_thread;
}

/* Sets *packed to the plan for a team, if a team is to take each cell. */
static bool choose_teams(struct hc_device_solver *solver, const struct hc_plan *plan, enum hc_device_strategy strategy,
                         struct hc_plan **packed, GError **error)
{
    const struct hc_device *device = hc_queue_device(solver->queue);
    const char *named = g_getenv("HETCHEM_DEVICE_SOLVER");
    if (strategy == HC_STRATEGY_AUTO && named && *named) {
        if (!g_str_equal(named, "team") && !g_str_equal(named, "thread"))
            return hc_refuse(error, HC_NOWHERE, "HETCHEM_DEVICE_SOLVER is team or thread, not '%s'", named);
        strategy = g_str_equal(named, "team") ? HC_STRATEGY_TEAM : HC_STRATEGY_THREAD;
    }
    const bool wanted = strategy == HC_STRATEGY_AUTO ? !device->emulated : strategy == HC_STRATEGY_TEAM;
    *packed = wanted && solver->shared_bytes <= device->shared_bytes ? hc_pack_rounds(plan, &solver->batch.team) : NULL;
    solver->teams = *packed != NULL;
    return solver->teams || strategy != HC_STRATEGY_TEAM ||
           hc_refuse(
               error, HC_NOWHERE,
               "this mechanism is too large for a team: it needs %zu bytes of shared memory, of which %s has %zu, "
               "and has %d LU entries, where no table may pass %d",
               solver->shared_bytes, device->name, device->shared_bytes, plan->tables.entries, HC_MOST_PLACES);
}

static bool upload_plan(struct hc_device_solver *solver, const struct hc_solver_core *core, const struct hc_plan *plan,
                        size_t real_bytes, GError **error)
{
    const struct {
        void **buffer;
        const void *contents;
        size_t bytes;
    } parts[] = {{&solver->method, core->method, sizeof *core->method},
                 {&solver->words, hc_plan_words(plan), plan->words->len * sizeof(int32_t)},
                 {&solver->numbers, hc_plan_numbers(plan), plan->numbers->len * sizeof(double)},
                 {&solver->coefficients, core->reals, plan->numbers->len * real_bytes}};
    bool uploaded = true;
    for (size_t i = 0; i < G_N_ELEMENTS(parts) && uploaded; i++) {
        *parts[i].buffer = hc_buffer_new(solver->queue, parts[i].bytes, parts[i].contents, error);
        uploaded = *parts[i].buffer != NULL;
    }
    solver->batch.tables = plan->tables;
    return uploaded;
}

static bool allocate_scratch(struct hc_device_solver *solver, size_t most_cells, size_t real_bytes, GError **error)
{
    const size_t reals = solver->batch.real_slots * real_bytes, wides = solver->batch.wide_slots * sizeof(double);
    const struct hc_device *device = hc_queue_device(solver->queue);
    /* OpenCL promises buffers of a quarter of the memory, but none above 1 GiB. */
    const size_t room = MIN(device->memory_bytes / 8, device->kind == HC_OPENCL ? (size_t)1 << 30 : SIZE_MAX);
    const size_t wanted = (most_cells + HC_CELL_THREADS - 1) / HC_CELL_THREADS;
    const size_t groups = MAX(1, MIN(wanted, room / (reals + wides) / HC_CELL_THREADS));
    solver->capacity = (int64_t)groups * HC_CELL_THREADS;
    solver->reals = hc_buffer_new(solver->queue, solver->capacity * reals, NULL, error);
    solver->wides = solver->reals ? hc_buffer_new(solver->queue, solver->capacity * wides, NULL, error) : NULL;
    return solver->wides != NULL;
}

struct hc_device_solver *hc_device_solver_new(const struct hc_solver *host, struct hc_queue *queue, size_t most_cells,
                                              enum hc_device_strategy strategy, GError **error)
{
    const struct hc_solver_core *core = host->core;
    const struct hc_slot_plan slots = hc_plan_slots(&core->plan->tables, core->method);
    const size_t real_bytes = core->precision == HC_SINGLE ? sizeof(float) : sizeof(double);
    struct hc_device_solver *solver = g_new(struct hc_device_solver, 1);
    *solver = (struct hc_device_solver){
        .queue = queue, .precision = core->precision, .shared_bytes = slots.count * real_bytes};
    struct hc_plan *packed = NULL;
    /* A team's shared memory has no room for a state in double precision beside its own. */
    const bool chosen = core->method->mixed || choose_teams(solver, core->plan, strategy, &packed, error);
    solver->batch.real_slots = solver->teams ? core->plan->tables.reactions : slots.count;
    solver->batch.wide_slots = slots.wide_count;
    if (!chosen || !upload_plan(solver, core, packed ? packed : core->plan, real_bytes, error) ||
        !allocate_scratch(solver, most_cells, real_bytes, error) ||
        !hc_queue_load(queue, program_of(solver), solver->precision, error))
        g_clear_pointer(&solver, hc_device_solver_free);
    hc_plan_free(packed);
    return solver;
}

void hc_device_solver_free(struct hc_device_solver *solver)
{
    if (!solver)
        return;
    void *buffers[] = {solver->method,       solver->words, solver->numbers,
                       solver->coefficients, solver->reals, solver->wides};
    for (size_t i = 0; i < G_N_ELEMENTS(buffers); i++)
        if (buffers[i])
            hc_buffer_free(solver->queue, buffers[i]);
    g_free(solver);
}

static void set_offset(struct hc_layout *layout, const struct hc_array *array, const void *base)
{
    if (array->data)
        layout->offset = ((const char *)array->data - (const char *)base) / (layout->bits / 8);
}

struct hc_call hc_device_call(const struct hc_solver *solver, const struct hc_cells *cells, const void *base,
                              double start, double duration)
{
    struct hc_call call = hc_solver_call(solver, cells, start, duration);
    set_offset(&call.concentrations, &cells->concentrations, base);
    set_offset(&call.inputs, &cells->inputs, base);
    set_offset(&call.step_sizes, &cells->step_sizes, base);
    set_offset(&call.fluxes, &cells->fluxes, base);
    return call;
}

struct hc_launch hc_device_solver_launch(struct hc_device_solver *solver, const struct hc_program *program,
                                         const char *kernel, void *const *cells, void *const *results)
{
    return (struct hc_launch){
        .program = program,
        .precision = solver->precision,
        .kernel = kernel,
        .groups = (solver->batch.count + HC_CELL_THREADS - 1) / HC_CELL_THREADS,
        .threads = HC_CELL_THREADS,
        .arguments = {HC_ARGUMENT(solver->batch), HC_ARGUMENT(solver->method), HC_ARGUMENT(solver->words),
                      HC_ARGUMENT(solver->numbers), HC_ARGUMENT(solver->coefficients), HC_ARGUMENT(*cells),
                      HC_ARGUMENT(solver->reals), HC_ARGUMENT(solver->wides), HC_ARGUMENT(*results)}};
}

bool hc_device_solve(struct hc_device_solver *solver, const struct hc_call *call, void *cells, void *results,
                     GError **error)
{
    struct hc_batch *batch = &solver->batch;
    batch->call = *call;
    for (batch->first = 0; batch->first < call->count; batch->first += batch->count) {
        batch->count = MIN(solver->capacity, call->count - batch->first);
        const struct hc_launch set_up =
            hc_device_solver_launch(solver, program_of(solver), "set_up_cells", &cells, &results);
        struct hc_launch solve = hc_device_solver_launch(solver, program_of(solver), "solve_cells", &cells, &results);
        if (solver->teams) {
            solve.groups = batch->count;
            solve.threads = HC_TEAM_THREADS;
            solve.shared_bytes = solver->shared_bytes;
        }
        if (!hc_launch(solver->queue, &set_up, error) || !hc_launch(solver->queue, &solve, error))
            return false;
    }
    return true;
}
