/* Factors in single precision let linear invariants, such as the count of an atom, drift by about 1e-6 a call.
 *
 * With C the invariants and W the concentrations as a diagonal matrix, y loses W C' x, where (C W C') x = C (y - y0).
 * That restores them, and changes each species by about the same small share. */
#ifndef MECHANISMS_KERNEL_INVARIANTS_H
#define MECHANISMS_KERNEL_INVARIANTS_H

#include "mechanisms/kernel/work.h"

/* Of a species' first value, in its weight. It bounds the condition of the equations once reactants are used up. */
#define HC_START_WEIGHT 1e-7

/* Row a of n equations, whose last column is the right-hand side. Only the upper triangle is kept. */
HC_STEP_INLINE HC_GLOBAL double *equation(const struct hc_work *w, int lane, int n, int a, int column)
{
    return hc_wide_lane_of(w->scratch, a * (n + 1) + column, lane);
}

/* Leaves x in the last column. An invariant whose species are all absent is passed over. */
HC_STEP_INLINE void solve_equations(const struct hc_work *w, int lane, int n)
{
    for (int a = 0; a < n; a++) {
        const double pivot = *equation(w, lane, n, a, a);
        for (int b = a + 1; b < n && pivot > 0; b++) {
            const double ratio = *equation(w, lane, n, a, b) / pivot;
            for (int column = b; column <= n && ratio != 0; column++)
                *equation(w, lane, n, b, column) -= ratio * *equation(w, lane, n, a, column);
        }
    }
    for (int a = n - 1; a >= 0; a--) {
        const double pivot = *equation(w, lane, n, a, a);
        double rest = *equation(w, lane, n, a, n);
        for (int b = a + 1; b < n; b++)
            rest -= *equation(w, lane, n, a, b) * *equation(w, lane, n, b, n);
        *equation(w, lane, n, a, n) = pivot > 0 ? rest / pivot : 0;
    }
}

HC_STEP_INLINE double weight_of(double y, double start)
{
    return fabs(y) + HC_START_WEIGHT * fabs(start);
}

/* The caller's array must still hold the cell's first values. */
HC_STEP_INLINE void hc_restore_invariants(const struct hc_work *w, int lane, int64_t cell, double unit)
{
    const struct hc_layout layout = w->call->concentrations;
    HC_GLOBAL const int32_t *words = w->words, *group = words + w->tables->invariants.first;
    for (int g = 0; g < w->tables->invariants.groups; g++, group += HC_GROUP_WORDS) {
        const int n = group[HC_GROUP_INVARIANTS];
        HC_GLOBAL const int32_t *begin = words + group[HC_GROUP_BEGIN], *end = words + group[HC_GROUP_END];
        for (int i = 0; i < n * (n + 1); i++)
            *hc_wide_lane_of(w->scratch, i, lane) = 0;
        for (HC_GLOBAL const int32_t *species = begin; species < end; species += 2 + 2 * species[1]) {
            const double y = *hc_wide_lane_of(w->wide_y, species[0], lane);
            const double start = hc_read_item(w->concentrations, &layout, cell, species[0]) * unit;
            for (int a = 2; a <= 2 * species[1]; a += 2) {
                const double coefficient = w->numbers[species[a + 1]];
                *equation(w, lane, n, species[a], n) += coefficient * (y - start);
                for (int b = a; b <= 2 * species[1]; b += 2)
                    *equation(w, lane, n, species[a], species[b]) +=
                        coefficient * w->numbers[species[b + 1]] * weight_of(y, start);
            }
        }
        solve_equations(w, lane, n);
        for (HC_GLOBAL const int32_t *species = begin; species < end; species += 2 + 2 * species[1]) {
            HC_GLOBAL double *y = hc_wide_lane_of(w->wide_y, species[0], lane);
            double share = 0;
            for (int a = 2; a <= 2 * species[1]; a += 2)
                share += w->numbers[species[a + 1]] * *equation(w, lane, n, species[a], n);
            *y -= share * weight_of(*y, hc_read_item(w->concentrations, &layout, cell, species[0]) * unit);
        }
    }
}

#endif
