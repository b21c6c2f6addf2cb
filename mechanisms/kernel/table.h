/* The table executor: one thread walks a plan's forcing, Jacobian, factorisation and solve, and so serves any
 * mechanism. */
#ifndef MECHANISMS_KERNEL_TABLE_H
#define MECHANISMS_KERNEL_TABLE_H

#include "mechanisms/kernel/work.h"

HC_STEP_INLINE void run_products(const struct hc_work *w, struct hc_products products, hc_slots k, hc_slots y)
{
    HC_GLOBAL const int32_t *words = w->words, *starts = words + products.first;
    hc_slots results = w->products;
    for (int i = 0; i < products.count; i++) {
        hc_vec product = HC_SLOT(k, words[starts[i]]);
        for (int32_t word = starts[i] + 1; word < starts[i + 1]; word++)
            product *= HC_SLOT(y, words[word]);
        HC_SLOT(results, i) = product;
    }
}

HC_STEP_INLINE void run_sums(const struct hc_work *w, struct hc_sums sums, hc_slots results, bool adding)
{
    HC_GLOBAL const int32_t *words = w->words, *starts = words + sums.first;
    HC_GLOBAL const hc_real *reals = w->reals;
    hc_slots products = w->products;
    for (int i = 0; i < sums.count; i++) {
        hc_vec sum = adding ? HC_SLOT(results, i) : hc_splat(HC_R(-0.0)); /* -0 leaves every first term as it is */
        for (int32_t word = starts[i]; word < starts[i + 1]; word += 2)
            sum = hc_fma(hc_splat(reals[words[word + 1]]), HC_SLOT(products, words[word]), sum);
        HC_SLOT(results, i) = sum;
    }
}

/* Adds each sum, taken in double precision, so that the fast reactions' terms cancel. */
HC_STEP_INLINE void run_wide_sums(const struct hc_work *w, struct hc_sums sums, hc_slots results, int part)
{
    HC_GLOBAL const int32_t *words = w->words, *starts = words + sums.first;
    HC_GLOBAL const double *numbers = w->numbers;
    hc_slots products = w->products;
    for (int i = 0; i < sums.count; i++) {
        hcp_vec sum = hcp_widen(HC_HALF_SLOT(results, i, part));
        for (int32_t word = starts[i]; word < starts[i + 1]; word += 2)
            sum =
                hcp_fma(hcp_splat(numbers[words[word + 1]]), hcp_widen(HC_HALF_SLOT(products, words[word], part)), sum);
        HC_HALF_SLOT(results, i, part) = hcp_narrow(sum);
    }
}

HC_STEP_INLINE void run_elimination(HC_GLOBAL const int32_t *words, HC_GLOBAL const int32_t *elimination, hc_slots lu,
                                    hc_slots x)
{
    const int32_t target = elimination[HC_ELIMINATION_TARGET], pivot = elimination[HC_ELIMINATION_PIVOT];
    hc_vec value = HC_SLOT(x, target);
    for (int32_t word = elimination[HC_ELIMINATION_BEGIN]; word < elimination[HC_ELIMINATION_END]; word += 2)
        value = hc_fnma(HC_SLOT(x, words[word]), HC_SLOT(lu, words[word + 1]), value);
    if (pivot >= 0)
        value *= HC_SLOT(lu, pivot);
    else if (pivot == HC_PIVOT_INVERT)
        value = 1 / value;
    HC_SLOT(x, target) = value;
}

HC_STEP_INLINE void run_eliminations(const struct hc_work *w, struct hc_eliminations eliminations, hc_slots x)
{
    HC_GLOBAL const int32_t *words = w->words, *levels = words + eliminations.first;
    hc_slots lu = w->lu;
    for (int32_t word = levels[0], end = levels[eliminations.levels]; word < end; word += HC_ELIMINATION_WORDS)
        run_elimination(words, words + word, lu, x);
}

/* Adds the forcing to f. */
HC_STEP_INLINE void hc_table_forcing(const struct hc_work *w, hc_slots k, hc_slots y, hc_slots f)
{
    run_products(w, w->tables->rates, k, y);
    if (!hc_mixed(w))
        run_sums(w, w->tables->forcing, f, true);
    else
        HC_EACH_PART_OF_LANES (part)
            run_wide_sums(w, w->tables->forcing, f, part);
}

/* Factors shift - J(y). */
HC_STEP_INLINE void hc_table_factor(const struct hc_work *w, hc_vec shift)
{
    run_products(w, w->tables->partials, w->k, w->y);
    run_sums(w, w->tables->jacobian, w->lu, false);
    for (int i = 0; i < w->tables->unknowns; i++)
        HC_SLOT(w->lu, w->words[w->tables->diagonal + i]) += shift;
    run_eliminations(w, w->tables->factor, w->lu);
}

HC_STEP_INLINE void hc_table_solve(const struct hc_work *w, hc_slots x)
{
    run_eliminations(w, w->tables->solve, x);
}

#endif
