/* The OpenMP engine. */
#include "mechanisms/api/crew.h"

#ifdef _OPENMP
#include <omp.h>

static bool start_crew(struct hc_solver *solver, GError **error G_GNUC_UNUSED)
{
    const int threads = solver->core->threads ? solver->core->threads : omp_get_max_threads();
    solver->crew = hc_crew_new(solver, threads);
    solver->engine_description = g_strdup_printf("OpenMP: %d thread%s", threads, threads == 1 ? "" : "s");
    return true;
}

static void stop_crew(struct hc_solver *solver)
{
    hc_crew_free(solver->crew);
}

/* The team keeps one size, since the OpenMP runtime makes a new one for each change. It may be smaller than was asked
 * for, as it is inside the host's own parallel region. */
static bool solve(struct hc_solver *solver, const struct hc_cells *cells, double start, double duration,
                  struct hc_outcome *outcome, GError **error G_GNUC_UNUSED)
{
    struct hc_crew *crew = solver->crew;
    if (hc_crew_begin(crew, cells, start, duration) <= 1) {
        hc_crew_work(crew->members);
    } else {
#pragma omp parallel num_threads(crew->count)
        hc_crew_work(&crew->members[omp_get_thread_num()]);
    }
    hc_crew_end(crew, outcome);
    return true;
}

const struct hc_engine_calls hc_openmp_engine = {start_crew, stop_crew, solve};
#else
const struct hc_engine_calls hc_openmp_engine = {0};
#endif
