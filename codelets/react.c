#include "codelets/react.h"

#include <hetchem/vector/variants.h>

#include "codelets/cells.h"
#include "codelets/solver/device_solver.h"
#include "runtime/workers.h"

HC_VARIANT_TABLE(struct hc_cell_kernels, hc_cell_kernels);
_Static_assert((int)HC_RESULT_SOLVED == HC_CELL_SOLVED && (int)HC_RESULT_EMPTY == HC_CELL_EMPTY, "statuses differ");

struct hc_reacting_worker {
    struct hc_solver *on_cpu;
    struct hc_device_solver *on_device;
    void *results; /* a device buffer of struct hc_cell_result */
};

static size_t padded_cells(struct hc_shape shape)
{
    return hc_briquette_count(shape) * HC_BRIQUETTE;
}

static struct hc_cells cells_at(const struct hc_reaction_call *call, void *state)
{
    return hc_chemistry_cells(call->chemistry, state, call->chemistry->precision, padded_cells(call->post.shape),
                              HC_BRIQUETTE);
}

static void post_on_cpu(const struct hc_reaction_call *call, enum hc_posting posting, void *const buffers[])
{
    struct hc_post post = call->post;
    post.posting = posting;
    hc_cell_kernels[call->chemistry->isa][call->chemistry->precision]->post(
        &post, buffers[HC_REACT_STATE], buffers[HC_REACT_RATES], buffers[HC_REACT_LEDGER]);
}

static bool post_on_device(const struct hc_reaction_call *call, enum hc_posting posting, struct hc_queue *queue,
                           void *const buffers[], GError **error)
{
    struct hc_post post = call->post;
    post.posting = posting;
    const struct hc_launch launch = {&hc_program_cells,
                                     call->chemistry->precision,
                                     "hc_post_columns",
                                     hc_post_groups(post),
                                     HC_TILE_THREADS,
                                     .arguments = {HC_ARGUMENT(post), HC_ARGUMENT(buffers[HC_REACT_STATE]),
                                                   HC_ARGUMENT(buffers[HC_REACT_RATES]),
                                                   HC_ARGUMENT(buffers[HC_REACT_LEDGER])}};
    return hc_launch(queue, &launch, error);
}

static void react_on_cpu(void *const buffers[], const void *arguments)
{
    const struct hc_reaction_call *call = arguments;
    const struct hc_chemistry *chemistry = call->chemistry;
    const struct hc_cells cells = cells_at(call, buffers[HC_REACT_STATE]);
    struct hc_outcome solved = {0};

    post_on_cpu(call, HC_POST_EMISSION, buffers);
    hc_solver_solve(chemistry->workers[hc_worker_self()].on_cpu, &cells, call->start, call->post.seconds, &solved,
                    NULL);
    const struct hc_tile_outcome outcome = {solved.solved_cells, solved.steps,
                                            solved.failed_cells ? (int64_t)solved.failed_cell : -1};
    hc_cell_kernels[chemistry->isa][chemistry->precision]->put_outcome(call->post.shape, buffers[HC_REACT_STATE],
                                                                       outcome, buffers[HC_REACT_OUTCOME]);
    post_on_cpu(call, HC_POST_REACTION, buffers);
}

static bool react_on_device(struct hc_queue *queue, void *const buffers[], const void *arguments, GError **error)
{
    const struct hc_reaction_call *call = arguments;
    const struct hc_reacting_worker *worker = &call->chemistry->workers[hc_worker_self()];
    const struct hc_cells cells = cells_at(call, call->home);
    const struct hc_call solve =
        hc_device_call(call->chemistry->solver, &cells, call->home, call->start, call->post.seconds);
    const struct hc_launch sum = {&hc_program_cells,
                                  call->chemistry->precision,
                                  "hc_sum_results",
                                  1,
                                  HC_TILE_THREADS,
                                  .arguments = {HC_ARGUMENT(call->post.shape), HC_ARGUMENT(buffers[HC_REACT_STATE]),
                                                HC_ARGUMENT(worker->results), HC_ARGUMENT(buffers[HC_REACT_OUTCOME])}};

    return post_on_device(call, HC_POST_EMISSION, queue, buffers, error) &&
           hc_device_solve(worker->on_device, &solve, buffers[HC_REACT_STATE], worker->results, error) &&
           hc_launch(queue, &sum, error) && post_on_device(call, HC_POST_REACTION, queue, buffers, error);
}

static void weigh_on_cpu(void *const buffers[], const void *arguments)
{
    const struct hc_reaction_call *call = arguments;
    post_on_cpu(call, call->post.posting, buffers);
}

static bool weigh_on_device(struct hc_queue *queue, void *const buffers[], const void *arguments, GError **error)
{
    const struct hc_reaction_call *call = arguments;
    return post_on_device(call, call->post.posting, queue, buffers, error);
}

/* A unit of work is a step of one cell, and a value of the state. */
const struct hc_codelet hc_react_codelet = {"chemistry", HC_PHASE_CHEMISTRY, 7e-7, react_on_cpu, react_on_device};
const struct hc_codelet hc_weigh_codelet = {"weigh", HC_PHASE_OTHER, 1e-9, weigh_on_cpu, weigh_on_device};

static bool equip_device(int number, void *context, GError **error)
{
    const struct hc_chemistry *chemistry = context;
    struct hc_reacting_worker *worker = &chemistry->workers[number];
    struct hc_queue *queue = hc_workers.each[number].queue;
    size_t most_cells = 0;
    /* Any tile may come to this rank. */
    for (int tile = 0; tile < chemistry->tiles->tiling->count; tile++)
        most_cells = MAX(most_cells, padded_cells(hc_tile_shape(
                                         &(struct hc_tile){.box = hc_tiling_box(chemistry->tiles->tiling, tile)}, 0)));

    worker->on_device = hc_device_solver_new(chemistry->solver, queue, most_cells, HC_STRATEGY_AUTO, error);
    if (worker->on_device)
        worker->results = hc_buffer_new(queue, most_cells * sizeof(struct hc_cell_result), NULL, error);
    return worker->results && hc_queue_load(queue, &hc_program_cells, chemistry->precision, error);
}

static bool release_device(int number, void *context, GError **error G_GNUC_UNUSED)
{
    const struct hc_chemistry *chemistry = context;
    hc_device_solver_free(chemistry->workers[number].on_device);
    hc_buffer_free(hc_workers.each[number].queue, chemistry->workers[number].results);
    return true;
}

bool hc_react_equip_workers(struct hc_chemistry *chemistry, GError **error)
{
    chemistry->workers = g_new0(struct hc_reacting_worker, hc_workers.count);
    for (int number = 0; number < hc_workers.count; number++)
        if (hc_workers.each[number].kind == HC_CPU)
            chemistry->workers[number].on_cpu = hc_solver_clone(chemistry->solver);
    return hc_workers_each_device(equip_device, chemistry, error);
}

void hc_react_release_workers(struct hc_chemistry *chemistry)
{
    hc_workers_each_device(release_device, chemistry, NULL);
    for (int number = 0; number < hc_workers.count; number++)
        g_clear_pointer(&chemistry->workers[number].on_cpu, hc_solver_free);
    g_clear_pointer(&chemistry->workers, g_free);
}
