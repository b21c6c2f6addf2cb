/* For ThreadSanitizer: two threads each load a mechanism, read a common one, and solve with a solver of their own and
 * with a clone. Given an argument they share one solver instead, which is a race. */
#include <math.h>
#include <pthread.h>
#include <string.h>

#include <hetchem/hetchem.h>

enum { CELLS = 6, SPECIES = 3 };

static struct hc_mechanism *common;
static struct hc_solver *original;
static const struct hc_solver_options options = {
    .inputs = (const char *const[]){"TEMP"}, .input_count = 1, .max_steps = 200, .executor = HC_EXECUTOR_TABLE};
static bool racing;

static void *work(void *results)
{
    double temperatures[CELLS] = {210, 220, NAN, 240, 250, 260};
    struct hc_mechanism *own;
    struct hc_solver *solvers[3] = {hc_solver_clone(original)};
    struct hc_error error;
    hc_mechanism_load("chapman", NULL, &own, &error);
    hc_solver_create(own, &options, &solvers[1], &error);
    hc_solver_create(common, &options, &solvers[2], &error);
    hc_list_free(hc_mechanism_list(common, HC_LIST_FINDINGS));
    for (int cell = 0; cell < CELLS; cell++)
        hc_mechanism_initial_state(common, NULL, NULL, 0, (double *)results + cell * SPECIES, &error);
    const struct hc_cells cells = {.count = CELLS,
                                   .concentrations = {results, HC_DOUBLE, SPECIES, 1, 0},
                                   .inputs = {temperatures, HC_DOUBLE, 1, 0, 0}};
    struct hc_outcome outcome;
    int64_t solved = 0;
    for (int i = 0; i < 3; i++) {
        hc_solver_solve(racing ? original : solvers[i], &cells, 43200, 600, &outcome, &error);
        solved += outcome.solved_cells;
    }
    for (int i = 0; i < 3; i++)
        hc_solver_free(solvers[i]);
    hc_mechanism_free(own);
    return solved == 3 * (CELLS - 1) ? results : NULL;
}

int main(int argc, char **argv)
{
    racing = argc > 1 && argv[1];
    hc_mechanism_load("chapman", NULL, &common, NULL);
    hc_solver_create(common, &options, &original, NULL);
    double results[2][CELLS * SPECIES];
    pthread_t threads[2];
    void *done[2];
    for (int i = 0; i < 2; i++)
        pthread_create(&threads[i], NULL, work, results[i]);
    for (int i = 0; i < 2; i++)
        pthread_join(threads[i], &done[i]);
    return !(done[0] && done[1] && memcmp(done[0], done[1], sizeof *results) == 0);
}
