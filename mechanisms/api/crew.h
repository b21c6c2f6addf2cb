/* Threads that share a call. They draw cells from one counter, so each keeps its lanes full until the call runs out. */
#ifndef MECHANISMS_API_CREW_H
#define MECHANISMS_API_CREW_H

#include "mechanisms/api/solver.h"

struct hc_crew_member {
    struct hc_crew *crew;
    struct hc_solver *solver;
    struct hc_outcome outcome;
};

struct hc_crew {
    const struct hc_cells *cells;
    double start, duration;
    int64_t first_unclaimed, claim;
    int count;
    struct hc_crew_member members[];
};

struct hc_crew *hc_crew_new(const struct hc_solver *solver, int count);
void hc_crew_free(struct hc_crew *crew);

/* Opens a call, and returns how many members it has work for. */
int hc_crew_begin(struct hc_crew *crew, const struct hc_cells *cells, double start, double duration);
/* Solves cells on the calling thread until none is left unclaimed. */
void hc_crew_work(struct hc_crew_member *member);
/* Adds what the members did to outcome, once all have returned. */
void hc_crew_end(struct hc_crew *crew, struct hc_outcome *outcome);

#endif
