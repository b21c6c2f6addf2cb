/* A team's executor: the table executor's operations, each in the same order, taken from rounds of pieces. */
#ifndef CODELETS_SOLVER_TEAM_H
#define CODELETS_SOLVER_TEAM_H

#include "codelets/solver/batch.h"
#include "mechanisms/kernel/work.h"

enum piece_kind { PRODUCT, SUM, ELIMINATION };

HC_STEP_INLINE int low_half(int32_t word)
{
    return word & 0xffff;
}

HC_STEP_INLINE int high_half(int32_t word)
{
    return word >> 16;
}

/* A term that is absent becomes one that changes no bit, so that all the loads can be in flight at once. */
HC_STEP_INLINE void run_piece(const struct hc_work *w, enum piece_kind kind, struct hc_team_piece piece,
                              hc_slots results, hc_slots left, hc_slots right)
{
    const int target = low_half(piece.head), mark = high_half(piece.head);
    hc_real value = kind == ELIMINATION || mark < 0 ? results[target] : kind == PRODUCT ? right[mark] : HC_R(-0.0);
    const hc_real pivot = kind == ELIMINATION && mark >= 0 ? right[mark] : 1;
    hc_real a[HC_PIECE_TERMS], b[HC_PIECE_TERMS];
    HC_UNROLL
    for (int i = 0; i < HC_PIECE_TERMS; i++) {
        const int32_t term = piece.terms[i];
        a[i] = term >= 0 ? left[low_half(term)] : kind == PRODUCT ? 1 : 0;
        if (kind == SUM)
            b[i] = term >= 0 ? w->reals[high_half(term)] : HC_R(-0.0);
        else
            b[i] = term >= 0 && kind == ELIMINATION ? right[high_half(term)] : 0;
    }
    HC_UNROLL
    for (int i = 0; i < HC_PIECE_TERMS; i++)
        value = kind == PRODUCT ? value * a[i] : kind == SUM ? hc_fma(b[i], a[i], value) : hc_fnma(a[i], b[i], value);
    results[target] = kind == ELIMINATION && mark == HC_PIVOT_INVERT ? 1 / value : value * pivot;
}

HC_STEP_INLINE void run_rounds(const struct hc_work *w, enum piece_kind kind, struct hc_rounds rounds, hc_slots results,
                               hc_slots left, hc_slots right)
{
    HC_GLOBAL const struct hc_team_piece *pieces = (HC_GLOBAL const struct hc_team_piece *)w->words + hc_thread();
    HC_GLOBAL const int32_t *starts = w->words + rounds.first;
    int32_t start = starts[0], end = starts[1], round = 0;
    struct hc_team_piece piece = pieces[start];
    do {
        const struct hc_team_piece next = pieces[end];
        const int32_t next_end = starts[round + 2];
        if (start + hc_thread() < end)
            run_piece(w, kind, piece, results, left, right);
        hc_team_barrier();
        piece = next;
        start = end;
        end = next_end;
    } while (++round < rounds.count);
}

/* The tables are the first member of the kernel's batch. */
HC_STEP_INLINE const struct hc_team_plan *team_plan(const struct hc_work *w)
{
    return &((const struct hc_batch *)w->tables)->team;
}

HC_STEP_INLINE void forcing(const struct hc_work *w, hc_slots k, hc_slots y, hc_slots f)
{
    run_rounds(w, PRODUCT, team_plan(w)->rates, w->products, y, k);
    run_rounds(w, SUM, team_plan(w)->forcing, f, w->products, 0);
}

HC_STEP_INLINE void factor(const struct hc_work *w, hc_vec shift)
{
    run_rounds(w, PRODUCT, team_plan(w)->partials, w->products, w->y, w->k);
    run_rounds(w, SUM, team_plan(w)->jacobian, w->lu, w->products, 0);
    HC_EACH_ITEM (i, w->tables->unknowns)
        w->lu[w->words[w->tables->diagonal + i]] += shift;
    hc_team_barrier();
    run_rounds(w, ELIMINATION, team_plan(w)->factor, w->lu, w->lu, w->lu);
}

HC_STEP_INLINE void solve(const struct hc_work *w, hc_slots x)
{
    run_rounds(w, ELIMINATION, team_plan(w)->solve, x, x, w->lu);
}

#endif
