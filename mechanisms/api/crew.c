#include "mechanisms/api/crew.h"

#include "mechanisms/api/cells.h"

struct hc_crew *hc_crew_new(const struct hc_solver *solver, int count)
{
    struct hc_crew *crew = g_malloc0(sizeof *crew + count * sizeof *crew->members);
    crew->count = count;
    for (int i = 0; i < count; i++)
        crew->members[i] = (struct hc_crew_member){.crew = crew, .solver = hc_solver_for_thread(solver)};
    return crew;
}

void hc_crew_free(struct hc_crew *crew)
{
    for (int i = 0; i < crew->count; i++)
        hc_solver_free(crew->members[i].solver);
    g_free(crew);
}

int hc_crew_begin(struct hc_crew *crew, const struct hc_cells *cells, double start, double duration)
{
    crew->cells = cells;
    crew->start = start;
    crew->duration = duration;
    crew->first_unclaimed = 0;
    if (crew->count == 0)
        return 0;
    crew->claim = hc_claim_for(cells->count, crew->count, crew->members[0].solver->core->kernel->lanes);
    return (int)MIN(crew->count, ((int64_t)cells->count + crew->claim - 1) / crew->claim);
}

void hc_crew_work(struct hc_crew_member *member)
{
    struct hc_crew *crew = member->crew;
    struct hc_cpu_job job = hc_solver_job(member->solver, crew->cells, crew->start, crew->duration);
    job.first_unclaimed = &crew->first_unclaimed;
    job.claim = crew->claim;
    hc_solver_run(member->solver, &job);
    member->outcome = job.outcome;
}

void hc_crew_end(struct hc_crew *crew, struct hc_outcome *outcome)
{
    for (int i = 0; i < crew->count; i++) {
        hc_add_outcome(outcome, &crew->members[i].outcome, 0);
        crew->members[i].outcome = (struct hc_outcome){0};
    }
}
