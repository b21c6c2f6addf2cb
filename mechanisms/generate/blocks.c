#include "mechanisms/generate/blocks.h"

/* A partial with this many terms still to come is stored. The others cost less to recompute than to keep in cache. */
enum { USES_WORTH_STORING = 3 };

struct hc_reference hc_place(struct hc_generator *g, enum hc_array_name array, int index)
{
    if (array == HC_ARRAY_LU && g->places[index] < 0)
        g->places[index] = g->placed++;
    return hc_element(array, array == HC_ARRAY_LU ? g->places[index] : index);
}

void hc_write_product(struct hc_generator *g, struct hc_products products, int product)
{
    const int32_t *starts = g->words + products.first + product;
    HC_WRITE(&g->writer, "t = %s;\n", hc_place(g, HC_ARRAY_K, g->words[starts[0]]).text);
    for (int32_t word = starts[0] + 1; word < starts[1]; word++)
        HC_WRITE(&g->writer, "t *= %s;\n", hc_place(g, HC_ARRAY_Y, g->words[word]).text);
}

/* Leaves a partial derivative in t. */
static void write_partial(struct hc_generator *g, int partial)
{
    const struct hc_products partials = g->plan->tables.partials;
    const int32_t *starts = g->words + partials.first + partial;
    if (g->stored[partial]) {
        HC_WRITE(&g->writer, "t = %s;\n", hc_place(g, HC_ARRAY_P, partial).text);
        return;
    }
    hc_write_product(g, partials, partial);
    g->stored[partial] = g->uses[partial] >= USES_WORTH_STORING && starts[1] - starts[0] > 1;
    if (g->stored[partial])
        HC_WRITE(&g->writer, "%s = t;\n", hc_place(g, HC_ARRAY_P, partial).text);
}

/* Each form gives the bits of fma(coefficient, t, sum) with a sum that starts at -0. */
void hc_write_addend(struct hc_generator *g, int place, bool started, int32_t number)
{
    const double coefficient = hc_plan_numbers(g->plan)[number];
    if (fabs(coefficient) == 1 && started)
        HC_WRITE(&g->writer, "a%d %c= t;\n", place, coefficient < 0 ? '-' : '+');
    else if (fabs(coefficient) == 1)
        HC_WRITE(&g->writer, "a%d = %st;\n", place, coefficient < 0 ? "-" : "");
    else if (started)
        HC_WRITE(&g->writer, "a%d = hc_fma(hc_splat(%s), t, a%d);\n", place, hc_place(g, HC_ARRAY_C, number).text,
                 place);
    else
        HC_WRITE(&g->writer, "a%d = %s * t;\n", place, hc_place(g, HC_ARRAY_C, number).text);
}

void hc_write_jacobian(struct hc_generator *g, const int *entries, int count)
{
    const int32_t *words = g->words, *starts = words + g->plan->tables.jacobian.first;
    struct hc_result results[HC_BLOCK];
    for (int i = 0; i < count; i++) {
        results[i] = (struct hc_result){.next = starts[entries[i]], .end = starts[entries[i] + 1]};
        if (results[i].next == results[i].end)
            HC_WRITE(&g->writer, "a%d = -hc_splat(0);\n", i);
    }
    for (;;) {
        int partial = G_MAXINT;
        for (int i = 0; i < count; i++)
            if (results[i].next < results[i].end)
                partial = MIN(partial, words[results[i].next]);
        if (partial == G_MAXINT)
            return;
        for (int i = 0; i < count; i++)
            g->uses[partial] -= results[i].next < results[i].end && words[results[i].next] == partial;
        write_partial(g, partial);
        for (int i = 0; i < count; i++) {
            struct hc_result *r = &results[i];
            if (r->next == r->end || words[r->next] != partial)
                continue;
            if (g->shared[entries[i]] >= 0)
                HC_WRITE(&g->writer, "a%d = t;\n", i);
            else
                hc_write_addend(g, i, r->next > starts[entries[i]], words[r->next + 1]);
            r->next += 2;
        }
    }
}

void hc_count_uses(struct hc_generator *g)
{
    const int32_t *starts = g->words + g->plan->tables.jacobian.first;
    for (int entry = 0; entry < g->plan->tables.entries; entry++)
        if (g->shared[entry] < 0 || g->shared[entry] == entry)
            for (int32_t word = starts[entry]; word < starts[entry + 1]; word += 2)
                g->uses[g->words[word]]++;
}

static void finish_result(struct hc_generator *g, enum hc_array_name array, struct hc_result *result, int place)
{
    if (result->pivot == HC_PIVOT_INVERT)
        HC_WRITE(&g->writer, "a%d = 1 / a%d;\n", place, place);
    else if (result->pivot != HC_PIVOT_NONE)
        HC_WRITE(&g->writer, "a%d *= %s;\n", place, hc_place(g, HC_ARRAY_LU, result->pivot).text);
    HC_WRITE(&g->writer, "%s = a%d;\n", hc_place(g, array, result->target).text, place);
    result->done = true;
}

/* The place in the block of the result for a target, or -1. */
static int find_result(const struct hc_result *results, int count, int32_t target)
{
    while (--count >= 0 && results[count].target != target)
        continue;
    return count;
}

/* Of the operands that results need next and that are known, the one of lowest rank; -1 if all results are done. */
static int32_t next_operand(const int32_t *words, const struct hc_result *results, int count, const int *ranks)
{
    int32_t operand = -1;
    for (const struct hc_result *r = results; r < results + count; r++) {
        if (r->done || (operand >= 0 && ranks[words[r->next]] >= ranks[operand]))
            continue;
        const int maker = find_result(results, count, words[r->next]);
        if (maker < 0 || results[maker].done)
            operand = words[r->next];
    }
    return operand;
}

/* Each form gives the bits of fnma(t, entry, result). */
static void write_update(struct hc_generator *g, int place, int entry)
{
    const int shared = g->shared[entry];
    const int32_t number = g->words[g->words[g->plan->tables.jacobian.first + entry] + 1];
    const double coefficient = shared < 0 ? 1 : hc_plan_numbers(g->plan)[number];
    const struct hc_reference stored = hc_place(g, HC_ARRAY_LU, shared < 0 ? entry : shared);
    if (fabs(coefficient) == 1)
        HC_WRITE(&g->writer, "a%d = hc_%s(t, %s, a%d);\n", place, coefficient < 0 ? "fma" : "fnma", stored.text, place);
    else
        HC_WRITE(&g->writer, "a%d = hc_fnma(t, %s * %s, a%d);\n", place, hc_place(g, HC_ARRAY_C, number).text,
                 stored.text, place);
}

void hc_write_eliminations(struct hc_generator *g, enum hc_array_name array, struct hc_result *results, int count,
                           const int *ranks)
{
    for (;;) {
        for (int i = 0; i < count; i++)
            if (!results[i].done && results[i].next == results[i].end)
                finish_result(g, array, &results[i], i);
        const int32_t operand = next_operand(g->words, results, count, ranks);
        if (operand < 0)
            return;
        const int maker = find_result(results, count, operand);
        if (maker >= 0)
            HC_WRITE(&g->writer, "t = a%d;\n", maker);
        else
            HC_WRITE(&g->writer, "t = %s;\n", hc_place(g, array, operand).text);
        for (int i = 0; i < count; i++) {
            if (results[i].done || g->words[results[i].next] != operand)
                continue;
            write_update(g, i, g->words[results[i].next + 1]);
            results[i].next += 2;
        }
    }
}
