#include "bench/workload.h"

#include <math.h>

#include "base/error.h"
#include "box/ensemble.h"

enum { MADE_CELLS = 512 };

char **hc_workload_sources(const struct hc_bench *bench)
{
    if (bench->spec.source || bench->cells)
        return g_strdupv((char *[]){bench->spec.source ? bench->spec.source : "saprc99", NULL});
    return g_strdupv((char *[]){"saprc99", "radm2", NULL});
}

static void lay_out(struct hc_workload *w, size_t count)
{
    const int inputs = (int)w->input_names->len;
    w->bytes = count * (w->species + inputs) * sizeof(double);
    w->initial = g_malloc(w->bytes);
    w->values = g_malloc(w->bytes);
    w->cells = (struct hc_cells){.count = count,
                                 .concentrations = {w->values, HC_DOUBLE, w->species, 1, 0},
                                 .inputs = {w->values + count * w->species, HC_DOUBLE, inputs, 1, 0}};
    w->options.inputs = (const char *const *)w->input_names->pdata;
    w->options.input_count = inputs;
}

static void repeat_cells(struct hc_workload *w, const struct hc_ensemble *ensemble)
{
    const size_t inputs = w->input_names->len, count = w->cells.count;
    for (size_t cell = 0; cell < count; cell++) {
        const size_t from = cell % ensemble->count;
        memcpy(w->initial + cell * w->species, ensemble->concentrations + from * w->species,
               w->species * sizeof(double));
        for (size_t i = 0; i < inputs; i++)
            w->initial[count * w->species + cell * inputs + i] = ensemble->inputs[from * inputs + i];
    }
}

static bool make_cells(struct hc_ensemble *made, const struct hc_workload *w, GError **error)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autofree double *pulses = g_new(double, MADE_CELLS * w->species);
    made->count = MADE_CELLS;
    made->concentrations = g_renew(double, made->concentrations, MADE_CELLS * w->species);
    made->inputs = g_renew(double, made->inputs, 2 * MADE_CELLS);
    for (int cell = 0; cell < MADE_CELLS; cell++) {
        const double pollution = pow(10, g_rand_double_range(random, -3, 0));
        made->inputs[2 * cell] = g_rand_double_range(random, 230, 305);
        made->inputs[2 * cell + 1] = fmax(0, g_rand_double_range(random, -0.6, 1));
        for (int i = 0; i < w->species; i++) {
            made->concentrations[cell * w->species + i] = pollution * hc_mechanism_initial_value(w->mechanism, i);
            pulses[cell * w->species + i] = 0.05 * made->concentrations[cell * w->species + i];
        }
    }
    struct hc_solver *solver = NULL;
    struct hc_error cause;
    const struct hc_cells cells = hc_ensemble_cells(made);
    enum hc_status status = hc_solver_create(w->mechanism, &w->options, &solver, &cause);
    if (status == HC_OK)
        status = hc_solver_solve(solver, &cells, 0, 3600, NULL, &cause);
    hc_solver_free(solver);
    for (int i = 0; i < MADE_CELLS * w->species; i++)
        made->concentrations[i] += pulses[i];
    return hc_error_import(status, &cause, error);
}

bool hc_workload_make(struct hc_workload *w, const struct hc_bench *bench, const char *source, size_t count,
                      GError **error)
{
    struct hc_mechanism_spec spec = bench->spec;
    spec.source = (char *)source;
    *w = (struct hc_workload){.mechanism = hc_mechanism_spec_load(&spec, error), .options = bench->solver};
    if (!w->mechanism)
        return false;
    w->species = hc_mechanism_species_count(w->mechanism);
    w->options.expected_solves = INFINITY;

    g_autoptr(GPtrArray) varied = g_ptr_array_new();
    g_ptr_array_add(varied, "TEMP");
    g_ptr_array_add(varied, "SUN");
    struct hc_ensemble ensemble;
    const struct hc_shared_inputs shared = {.extra_names = bench->cells ? NULL : varied};
    bool made = hc_ensemble_read(&ensemble, bench->cells, w->mechanism, &spec, &shared, error);
    if (made) {
        w->input_names = g_ptr_array_new_with_free_func(g_free);
        for (guint i = 0; i < ensemble.input_names->len; i++)
            g_ptr_array_add(w->input_names, g_strdup(ensemble.input_names->pdata[i]));
        lay_out(w, count ? count : bench->cells ? ensemble.count : MADE_CELLS);
        made = bench->cells || make_cells(&ensemble, w, error);
    }
    if (made) {
        repeat_cells(w, &ensemble);
        hc_workload_reset(w);
    }
    hc_ensemble_clear(&ensemble);
    return made;
}

void hc_workload_reset(struct hc_workload *workload)
{
    memcpy(workload->values, workload->initial, workload->bytes);
}

void hc_workload_clear(struct hc_workload *workload)
{
    g_clear_pointer(&workload->input_names, g_ptr_array_unref);
    g_free(workload->initial);
    g_free(workload->values);
    hc_mechanism_free(workload->mechanism);
}
