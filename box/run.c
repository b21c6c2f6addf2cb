/* Integrates well-mixed cells through the library's API. */
#include "box/run.h"

#include <math.h>

#include "box/replay.h"

/* Of the cells that fail, the first few are solved again to find what is to blame, and so many are named. */
enum { EXPLAINED_CELLS = 5, NAMED_CELLS = 100 };

static void write_replay(const struct hc_box_run *box, size_t cell, double start, double duration)
{
    const struct hc_box_request *request = &box->request;
    const struct hc_replay replay = {&request->spec, box->mechanism, &request->solver, &box->cells,
                                     cell,           start,          duration};
    g_autoptr(GError) error = NULL;
    g_autofree char *script = hc_replay_write(&replay, request->replay, &error);
    if (!script)
        fprintf(stderr, "No script repeats this cell: %s\n", error->message);
    else if (!g_str_equal(script, "/dev/null"))
        fprintf(stderr, "To repeat this cell alone: sh %s\n", script);
}

static void report_failure(const struct hc_box_run *box, size_t cell, double start, double duration)
{
    if (box->failed_count >= NAMED_CELLS)
        return;
    struct hc_error explanation;
    const bool explained = box->failed_count < EXPLAINED_CELLS &&
                           hc_solver_explain(box->solver, &box->cells, cell, start, duration, &explanation);
    g_autoptr(GError) failure = NULL;
    hc_refuse(&failure, box->ensemble.table ? hc_csv_place(box->ensemble.table, cell) : HC_NOWHERE,
              "cell %zu could not be solved: %s", cell + 1,
              explained ? explanation.message : hc_cell_status_text(box->cells.statuses[cell]));
    fprintf(stderr, "%s\n", failure->message);
    if (box->failed_count == 0)
        write_replay(box, cell, start, duration);
}

/* A cell that fails is left holding NaN, which the solver passes over from then on. */
static void retire_cell(struct hc_box_run *box, size_t cell)
{
    box->failed[cell] = true;
    box->failed_count++;
    for (int s = 0; s < box->ensemble.species_count; s++)
        box->ensemble.concentrations[cell * box->ensemble.species_count + s] = NAN;
}

static bool solve(struct hc_box_run *box, double start, double duration, GError **error)
{
    struct hc_error cause;
    if (hc_solver_solve(box->solver, &box->cells, start, duration, NULL, &cause) == HC_BAD_INPUT)
        return hc_fail(error, HC_BAD_INPUT, "%s", cause.message);
    for (size_t c = 0; c < box->ensemble.count; c++) {
        const enum hc_cell_status status = box->cells.statuses[c];
        if (status != HC_CELL_SOLVED && status != HC_CELL_EMPTY && !box->failed[c]) {
            report_failure(box, c, start, duration);
            retire_cell(box, c);
        }
    }
    const double *fluxes = box->cells.fluxes.data;
    for (size_t i = 0; fluxes && i < box->ensemble.count * box->reaction_count; i++) {
        box->row_fluxes[i] += fluxes[i];
        box->run_fluxes[i] += fluxes[i];
    }
    return true;
}

/* The elapsed time of the next row. One that only rounding keeps from the end is the end. */
static double row_time(const struct hc_box_request *request, size_t row)
{
    const double elapsed = (double)row * request->every;
    return elapsed < request->duration * (1 - 1e-12) ? elapsed : request->duration;
}

static bool write_every_row(struct hc_box_run *box, GError **error)
{
    const struct hc_box_request *request = &box->request;
    double elapsed = 0, knot = hc_series_apply(&box->series, 0, &box->ensemble);
    hc_box_write_headers(box);
    for (size_t row = 0;; row++) {
        for (const double stop = row_time(request, row); elapsed < stop;) {
            const double next = fmin(stop, knot);
            if (!solve(box, request->start + elapsed, next - elapsed, error))
                return false;
            elapsed = next;
            if (elapsed == knot)
                knot = hc_series_apply(&box->series, elapsed, &box->ensemble);
        }
        if (!hc_box_write_rows(box, request->start + elapsed) || elapsed == request->duration ||
            box->failed_count == box->ensemble.count)
            return true;
    }
}

static void print_warnings(const struct hc_box_run *box)
{
    hc_print_warnings(box->mechanism);
    if (hc_solver_notice(box->solver))
        fprintf(stderr, "warning: %s\n", hc_solver_notice(box->solver));
}

bool hc_box_integrate(struct hc_box_run *box, GError **error)
{
    if (!box->request.quiet)
        print_warnings(box);
    return write_every_row(box, error) && hc_box_finish(box, error);
}
