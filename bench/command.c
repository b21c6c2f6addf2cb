/* hetchem bench: chooses and runs the parts. */
#include "base/number.h"
#include "bench/bench.h"
#include "bench/gpu/parts.h"
#include "drivers/commands.h"
#include "drivers/options.h"
#include "drivers/serial.h"

static const struct part {
    const char *name, *summary;
    bool (*run)(struct hc_bench *bench, GError **error);
    bool by_default;
} parts[] = {
    {"limits", "this core's FMA peak and memory bandwidth", hc_bench_limits, true},
    {"chemistry", "the solver on one core", hc_bench_chemistry, true},
    {"advection", "PPM tracer transport on one core", hc_bench_transport, true},
    {"flow", "gas dynamics on one core", hc_bench_flow, true},
    {"stages", "each stage of the gas dynamics sweep", hc_bench_flow_stages, false},
    {"batches", "the solver against the number of cells in a call", hc_bench_batches, false},
    {"threads", "the solver on each instruction set, without and with OpenMP", hc_bench_threads, false},
    {"lengths", "the solver against logical vector length; it compiles each", hc_bench_lengths, false},
    {"gpu-limits", "a device's FMA peak and memory bandwidth", hc_bench_gpu_limits, false},
    {"gpu-solver", "the solver on a device: team, thread, operations, shared-step", hc_bench_gpu_solver, false},
    {"gpu-forcing", "the forcing terms on a device: row-major, column-major, atomics", hc_bench_gpu_forcing, false},
    {"gpu-sweeps", "PPM on a device: advection, flow", hc_bench_gpu_sweeps, false},
    {"gpu-halos", "halo packing on a device: kernel, copies", hc_bench_gpu_halos, false},
    {"workers", "the solver on all cores: refilled, waiting, shared-step, scalar, mixed", hc_bench_workers, false},
};

enum { MOST_CELLS = 1 << 24, LONGEST_SIDE = 1024, MOST_TRACERS = 1000 };

/* Stands in the solver's options until --precision replaces it. */
#define BOTH_PRECISIONS ((enum hc_precision)(HC_SINGLE + 1))

bool hc_bench_wants(const struct hc_bench *bench, enum hc_precision precision)
{
    return !bench->one_precision || bench->solver.precision == precision;
}

static char *describe_parts(void)
{
    GString *text = g_string_new("Times hetchem's kernels beside the limits of this machine. The parts are:\n");
    for (const struct part *part = parts; part < parts + G_N_ELEMENTS(parts); part++)
        g_string_append_printf(text, "\n  %-11s %s%s", part->name, part->summary, part->by_default ? " (default)" : "");
    return g_string_free(text, FALSE);
}

static bool parse(struct hc_bench *bench, int *argc, char ***argv, GError **error)
{
    const GOptionEntry entries[] = {
        {"mechanism", 0, 0, G_OPTION_ARG_FILENAME, &bench->recipe.source, "A built-in name or a file", "M"},
        {"cells", 0, 0, G_OPTION_ARG_FILENAME, &bench->cells, "The cells to time, as for hetchem box", "FILE.csv"},
        {"count", 0, 0, G_OPTION_ARG_INT, &bench->count, "Repeat or cut the cells to this many", "N"},
        {"side", 'n', 0, G_OPTION_ARG_INT, &bench->n, "Cells along each side of a grid", "N"},
        {"tracers", 0, 0, G_OPTION_ARG_INT, &bench->tracers, "Tracers to advect (74)", "N"},
        {"strategy", 0, 0, G_OPTION_ARG_STRING, &bench->strategies, "Only these of a part's strategies", "A,B"},
        {"opencl", 0, 0, G_OPTION_ARG_NONE, &bench->opencl, "Take an OpenCL device, not a CUDA GPU", NULL},
        {"seconds", 0, 0, G_OPTION_ARG_DOUBLE, &bench->seconds, "How long to repeat each timing (0.5)", "S"},
        {"json", 0, 0, G_OPTION_ARG_NONE, &bench->json, "Print each row as a JSON object on a line", NULL},
        {0}};
    g_autoptr(GOptionContext) context = g_option_context_new("[PART...]");
    g_autofree char *summary = describe_parts();
    g_option_context_set_summary(context, summary);
    g_option_context_add_main_entries(context, entries, NULL);
    hc_recipe_add_options(&bench->recipe, context);
    g_option_context_add_group(context, hc_solver_option_group(&bench->solver));
    bench->solver.precision = BOTH_PRECISIONS;
    if (!hc_parse_command(context, argc, argv, error))
        return false;
    bench->one_precision = bench->solver.precision != BOTH_PRECISIONS;
    if (!bench->one_precision)
        bench->solver.precision = HC_DOUBLE;
    if (bench->count < 0 || bench->count > MOST_CELLS || bench->n < 0 || bench->n > LONGEST_SIDE ||
        !(bench->seconds >= 0 && bench->seconds <= 3600))
        return hc_refuse(error, HC_NOWHERE, "--count is from 1 to %d, -n from 1 to %d, and --seconds from 0 to 3600",
                         MOST_CELLS, LONGEST_SIDE);
    if (bench->tracers < 1 || bench->tracers > MOST_TRACERS)
        return hc_refuse(error, HC_NOWHERE, "--tracers is from 1 to %d", MOST_TRACERS);
    struct hc_error cause;
    return hc_error_import(hc_isa_choose(&bench->isa, &cause), &cause, error);
}

static bool run_parts(struct hc_bench *bench, int count, char **names, GError **error)
{
    const char *known[G_N_ELEMENTS(parts) + 1] = {0};
    bool chosen[G_N_ELEMENTS(parts)];
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        known[i] = parts[i].name;
        chosen[i] = count == 0 && parts[i].by_default;
    }
    for (int i = 0, part; i < count; i++) {
        if (!hc_parse_choice("a part of the benchmark", names[i], known, &part, error))
            return false;
        chosen[part] = true;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        if (chosen[i] && !parts[i].run(bench, error))
            return false;
    return true;
}

static bool run_bench(int argc, char **argv, GError **error)
{
    struct hc_bench bench = {.tracers = 74, .seconds = 0.5};
    const bool done = parse(&bench, &argc, &argv, error) && run_parts(&bench, argc - 1, argv + 1, error);
    hc_recipe_clear(&bench.recipe);
    g_free(bench.cells);
    g_free(bench.strategies);
    hc_rig_stop();
    return done;
}

int hc_command_bench(int argc, char **argv)
{
    return hc_run_serially(run_bench, argc, argv);
}
