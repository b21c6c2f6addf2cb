/* In a plan for a team, a level has at most an elimination for each thread, and an elimination that many terms. */
#ifndef MECHANISMS_PLAN_LEVELS_H
#define MECHANISMS_PLAN_LEVELS_H

enum { HC_TEAM_THREADS = 32, HC_PIECE_TERMS = 3 };

#endif
