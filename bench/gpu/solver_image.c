/* solver-image MECHANISM double|mixed|single ARCHITECTURE FILE: compiles the mechanism's generated kernel with NVRTC,
 * as a GPU of that compute capability with an H100's shared memory would. It writes the code to FILE, ptxas's report to
 * standard error, and the kernel's shape as JSON to standard output. It needs no GPU. */
#include <stdio.h>

#include "codelets/solver/generate.h"
#include "codelets/solver/pack.h"
#include "runtime/nvrtc.h"

static void print_shape(const struct hc_solver_core *core, struct hc_group_shape shape, const char *text)
{
    const struct hc_tables *t = &core->plan->tables;
    int forcings = 0;
    const int factor_phases = (int)g_ascii_strtoll(strchr(strstr(text, "HC_GROUP_FACTOR_PHASES"), ' '), NULL, 10);
    const int solve_phases = (int)g_ascii_strtoll(strchr(strstr(text, "HC_GROUP_SOLVE_PHASES"), ' '), NULL, 10);
    for (int i = 0; i < core->method->stages; i++)
        forcings += core->method->stage[i].new_forcing;
    printf("{\"cells\": %d, \"threads\": %d, \"shared_bytes\": %zu, \"species\": %d, \"reactions\": %d, "
           "\"stages\": %d, \"forcings\": %d, \"factor_phases\": %d, \"solve_phases\": %d, \"rate_operations\": %d",
           shape.cells, shape.threads, shape.shared_bytes, t->species, t->reactions, core->method->stages, forcings,
           factor_phases, solve_phases, t->setup.count);
    struct hc_team_plan team;
    struct hc_plan *packed =
        hc_pack_rounds(core->plan, core->precision == HC_SINGLE ? sizeof(float) : sizeof(double), &team);
    if (packed)
        printf(", \"team_forcing\": %d, \"team_factor\": %d, \"team_solve\": %d, \"team_slots\": %d",
               team.rates.count + team.forcing.count, team.partials.count + team.jacobian.count + team.factor.count,
               team.solve.count, hc_plan_slots(t, core->method).count);
    hc_plan_free(packed);
    puts("}");
}

static bool write_image(const struct hc_solver_core *core, int architecture, const char *path, GError **error)
{
    const struct hc_device device = {.name = "an H100", .most_threads = 1024, .shared_bytes = 227 << 10};
    struct hc_group_shape shape;
    if (!hc_shape_group(core, &device, &shape, error))
        return false;
    g_autofree char *text = hc_generate_group(core, shape);
    g_autofree char *report = NULL;
    g_autoptr(GBytes) image = hc_nvrtc_compile(text, architecture, core->precision, &report, error);
    if (!image || !g_file_set_contents(path, g_bytes_get_data(image, NULL), (gssize)g_bytes_get_size(image), error))
        return false;
    fputs(report, stderr);
    print_shape(core, shape, text);
    return true;
}

int main(int argc, char **argv)
{
    if (argc != 5 || !g_strv_contains((const char *[]){"double", "mixed", "single", NULL}, argv[2])) {
        fputs("usage: solver-image MECHANISM double|mixed|single ARCHITECTURE FILE\n", stderr);
        return 2;
    }
    /* As in a grid run, the rates read each cell's inputs, and stay fixed within a call. */
    const struct hc_solver_options options = {.precision = g_str_equal(argv[2], "single") ? HC_SINGLE : HC_DOUBLE,
                                              .mixed = g_str_equal(argv[2], "mixed"),
                                              .inputs = (const char *[]){"TEMP", "SUN"},
                                              .input_count = 2,
                                              .executor = HC_EXECUTOR_TABLE};
    struct hc_mechanism *mechanism = NULL;
    struct hc_solver *solver = NULL;
    struct hc_error cause;
    g_autoptr(GError) error = NULL;
    if (hc_error_import(hc_mechanism_load(argv[1], NULL, &mechanism, &cause), &cause, &error)) {
        hc_mechanism_add_input(mechanism, "TEMP");
        hc_mechanism_add_input(mechanism, "SUN");
        if (hc_error_import(hc_solver_create(mechanism, &options, &solver, &cause), &cause, &error))
            write_image(solver->core, (int)g_ascii_strtoll(argv[3], NULL, 10), argv[4], &error);
    }
    if (error)
        fprintf(stderr, "solver-image: %s\n", error->message);
    hc_solver_free(solver);
    hc_mechanism_free(mechanism);
    return error != NULL;
}
