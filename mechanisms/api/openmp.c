/* The OpenMP engine. */
#include "mechanisms/api/crew.h"

#ifdef _OPENMP
#include <omp.h>
#include <pthread.h>

static bool forked;

static void note_fork(void)
{
    forked = true;
}

__attribute__((constructor)) static void watch_for_forks(void)
{
    pthread_atfork(NULL, NULL, note_fork);
}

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
static void *work_in_team(void *data)
{
    struct hc_crew *crew = data;
#pragma omp parallel num_threads(crew->count)
    hc_crew_work(&crew->members[omp_get_thread_num()]);
    return NULL;
}

/* In a forked child, GCC's runtime would wait for the team that this thread had in the parent, whoever started it. A
 * new thread gets a new team. */
static void work_in_new_team(struct hc_crew *crew)
{
    pthread_t leader;
    if (pthread_create(&leader, NULL, work_in_team, crew) == 0)
        pthread_join(leader, NULL);
    else
        hc_crew_work(crew->members);
}

static bool solve(struct hc_solver *solver, const struct hc_cells *cells, double start, double duration,
                  struct hc_outcome *outcome, GError **error G_GNUC_UNUSED)
{
    struct hc_crew *crew = solver->crew;
    if (hc_crew_begin(crew, cells, start, duration) <= 1)
        hc_crew_work(crew->members);
    else if (forked && omp_get_level() == 0)
        work_in_new_team(crew);
    else
        work_in_team(crew);
    hc_crew_end(crew, outcome);
    return true;
}

const struct hc_engine_calls hc_openmp_engine = {start_crew, stop_crew, solve};
#else
const struct hc_engine_calls hc_openmp_engine = {0};
#endif
