#include "mechanisms/generate/source.h"

#include "mechanisms/generate/writer.h"

/* A block is a few results that grow side by side in registers, so that their chains of dependent operations overlap
 * and each shared operand is loaded once. */
enum { BLOCK = 24, SOLVE_BLOCK = 12 };

/* A product with this many terms still to come is stored; recomputing the others is cheaper than the cache they take.
 */
enum { USES_WORTH_STORING = 3 };

struct generator {
    struct hc_writer writer;
    const struct hc_plan *plan;
    const int32_t *words;
    /* The LU factors lie in the order in which a solve reads them. Per entry: its place there, or -1. */
    int *places, placed;
    int *uses;    /* per product: its terms still to come */
    bool *stored; /* per product: an earlier block has left it in p */
};

/* One result of a block, held in the variable a<its place in the block>. */
struct result {
    int32_t target, next, end, pivot;
    bool started, done;
};

#define WRITE(g, ...) HC_WRITE(&(g)->writer, __VA_ARGS__)

static struct hc_reference element(struct generator *g, enum hc_array_name array, int index)
{
    if (array == HC_ARRAY_LU && g->places[index] < 0)
        g->places[index] = g->placed++;
    return hc_element(&g->writer, array, array == HC_ARRAY_LU ? g->places[index] : index);
}

/* Leaves a product in t. */
static void write_product(struct generator *g, struct hc_products products, int product)
{
    const int32_t *starts = g->words + products.first + product;
    if (g->stored[product]) {
        WRITE(g, "t = %s;\n", element(g, HC_ARRAY_P, product).text);
        return;
    }
    WRITE(g, "t = %s;\n", element(g, HC_ARRAY_K, g->words[starts[0]]).text);
    for (int32_t word = starts[0] + 1; word < starts[1]; word++)
        WRITE(g, "t *= %s;\n", element(g, HC_ARRAY_Y, g->words[word]).text);
    g->stored[product] = g->uses[product] >= USES_WORTH_STORING && starts[1] - starts[0] > 1;
    if (g->stored[product])
        WRITE(g, "%s = t;\n", element(g, HC_ARRAY_P, product).text);
}

/* Each form gives the bits of fma(coefficient, t, sum) with a sum that starts at -0. */
static void write_addend(struct generator *g, int place, bool started, int32_t number)
{
    const double coefficient = hc_plan_numbers(g->plan)[number];
    if (fabs(coefficient) == 1 && started)
        WRITE(g, "a%d %c= t;\n", place, coefficient < 0 ? '-' : '+');
    else if (fabs(coefficient) == 1)
        WRITE(g, "a%d = %st;\n", place, coefficient < 0 ? "-" : "");
    else if (started)
        WRITE(g, "a%d = hc_fma(hc_splat(%s), t, a%d);\n", place, element(g, HC_ARRAY_C, number).text, place);
    else
        WRITE(g, "a%d = %s * t;\n", place, element(g, HC_ARRAY_C, number).text);
}

/* Leaves the sums of the given numbers in the block's variables. */
static void write_sums(struct generator *g, struct hc_products products, struct hc_sums sums, const int *numbers,
                       int count)
{
    const int32_t *words = g->words;
    struct result results[BLOCK];
    for (int i = 0; i < count; i++) {
        results[i] = (struct result){.next = words[sums.first + numbers[i]], .end = words[sums.first + numbers[i] + 1]};
        if (results[i].next == results[i].end)
            WRITE(g, "a%d = -hc_splat(0);\n", i);
    }
    for (;;) {
        int product = G_MAXINT;
        for (int i = 0; i < count; i++)
            if (results[i].next < results[i].end)
                product = MIN(product, words[results[i].next]);
        if (product == G_MAXINT)
            return;
        for (int i = 0; i < count; i++)
            g->uses[product] -= results[i].next < results[i].end && words[results[i].next] == product;
        write_product(g, products, product);
        for (struct result *r = results; r < results + count; r++) {
            if (r->next == r->end || words[r->next] != product)
                continue;
            write_addend(g, (int)(r - results), r->started, words[r->next + 1]);
            r->started = true;
            r->next += 2;
        }
    }
}

static void count_uses(struct generator *g, struct hc_products products, struct hc_sums sums)
{
    memset(g->uses, 0, products.count * sizeof *g->uses);
    memset(g->stored, 0, products.count * sizeof *g->stored);
    for (int32_t word = g->words[sums.first]; word < g->words[sums.first + sums.count]; word += 2)
        g->uses[g->words[word]]++;
}

static void finish_result(struct generator *g, enum hc_array_name array, struct result *result, int place)
{
    if (result->pivot == HC_PIVOT_INVERT)
        WRITE(g, "a%d = 1 / a%d;\n", place, place);
    else if (result->pivot != HC_PIVOT_NONE)
        WRITE(g, "a%d *= %s;\n", place, element(g, HC_ARRAY_LU, result->pivot).text);
    WRITE(g, "%s = a%d;\n", element(g, array, result->target).text, place);
    result->done = true;
}

/* The place in the block of the result for a target, or -1. */
static int find_result(const struct result *results, int count, int32_t target)
{
    while (--count >= 0 && results[count].target != target)
        continue;
    return count;
}

/* Of the operands that results need next and that are known, the one of lowest rank; -1 if all results are done. */
static int32_t next_operand(const int32_t *words, const struct result *results, int count, const int *ranks)
{
    int32_t operand = -1;
    for (const struct result *r = results; r < results + count; r++) {
        if (r->done || (operand >= 0 && ranks[words[r->next]] >= ranks[operand]))
            continue;
        const int maker = find_result(results, count, words[r->next]);
        if (maker < 0 || results[maker].done)
            operand = words[r->next];
    }
    return operand;
}

/* Runs eliminations whose starting values are in the block's variables. ranks orders the operands as their terms do. */
static void write_eliminations(struct generator *g, enum hc_array_name array, struct result *results, int count,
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
            WRITE(g, "t = a%d;\n", maker);
        else
            WRITE(g, "t = %s;\n", element(g, array, operand).text);
        for (int i = 0; i < count; i++) {
            if (results[i].done || g->words[results[i].next] != operand)
                continue;
            WRITE(g, "a%d = hc_fnma(t, %s, a%d);\n", i, element(g, HC_ARRAY_LU, g->words[results[i].next + 1]).text, i);
            results[i].next += 2;
        }
    }
}

static struct result result_of(const int32_t *elimination)
{
    return (struct result){.target = elimination[HC_ELIMINATION_TARGET],
                           .next = elimination[HC_ELIMINATION_BEGIN],
                           .end = elimination[HC_ELIMINATION_END],
                           .pivot = elimination[HC_ELIMINATION_PIVOT]};
}

static int by_falling_length(gconstpointer a, gconstpointer b, gpointer starts)
{
    const int32_t *first = (int32_t *)starts + *(const int *)a, *second = (int32_t *)starts + *(const int *)b;
    return (second[1] - second[0]) - (first[1] - first[0]);
}

/* The species with the most terms share a block, in which they share most of their rates. */
static void write_forcing(struct generator *g)
{
    static const struct hc_signature signature = {"forcing", "const hc_vec *k, const hc_vec *y, hc_vec *p, hc_vec *f",
                                                  "k, y, p, f", "const void *k, const void *y, void *p, void *f"};
    const struct hc_tables *tables = &g->plan->tables;
    g_autofree int *order = g_new(int, tables->unknowns);
    for (int i = 0; i < tables->unknowns; i++)
        order[i] = i;
    g_qsort_with_data(order, tables->unknowns, sizeof *order, by_falling_length,
                      (gpointer)(g->words + tables->forcing.first));
    count_uses(g, tables->rates, tables->forcing);
    hc_begin_function(&g->writer, &signature);
    for (int first = 0; first < tables->unknowns; first += BLOCK) {
        const int count = MIN(BLOCK, tables->unknowns - first);
        hc_begin_block(&g->writer, count);
        write_sums(g, tables->rates, tables->forcing, order + first, count);
        for (int i = 0; i < count; i++)
            WRITE(g, "%s = a%d;\n", element(g, HC_ARRAY_F, order[first + i]).text, i);
        hc_end_block(&g->writer);
    }
    hc_end_function(&g->writer);
}

/* Whether an elimination reads, as a factor or a pivot, an entry from first on: one that its block is still making. */
static bool reads_from(const int32_t *words, struct result result, int first)
{
    for (int32_t word = result.next; word < result.end; word += 2)
        if (words[word + 1] >= first)
            return true;
    return result.pivot >= first;
}

/* Each entry of the Jacobian is summed and eliminated in a register, and stored once. */
static void write_factor(struct generator *g)
{
    static const struct hc_signature signature = {
        "factor", "const hc_vec *k, const hc_vec *y, const hc_vec *shift, hc_vec *p, hc_vec *lu", "k, y, shift, p, lu",
        "const void *k, const void *y, const void *shift, void *p, void *lu"};
    const struct hc_tables *tables = &g->plan->tables;
    const int32_t *words = g->words, *levels = words + tables->factor.first;
    g_autofree int *entries = g_new(int, tables->entries);
    g_autofree struct result *results = g_new(struct result, tables->entries);
    for (int entry = 0; entry < tables->entries; entry++) {
        entries[entry] = entry;
        results[entry] = (struct result){.target = entry, .pivot = HC_PIVOT_NONE};
    }
    for (int32_t word = levels[0]; word < levels[1]; word += HC_ELIMINATION_WORDS)
        results[words[word + HC_ELIMINATION_TARGET]] = result_of(words + word);
    count_uses(g, tables->partials, tables->jacobian);
    hc_begin_function(&g->writer, &signature);
    for (int first = 0, count; first < tables->entries; first += count) {
        count = 1;
        while (count < BLOCK && first + count < tables->entries && !reads_from(words, results[first + count], first))
            count++;
        hc_begin_block(&g->writer, count);
        write_sums(g, tables->partials, tables->jacobian, entries + first, count);
        for (int i = 0; i < count; i++)
            if (results[first + i].pivot == HC_PIVOT_INVERT)
                WRITE(g, "a%d += *shift;\n", i);
        write_eliminations(g, HC_ARRAY_LU, results + first, count, entries);
        hc_end_block(&g->writer);
    }
    hc_end_function(&g->writer);
}

static void write_solve(struct generator *g)
{
    static const struct hc_signature signature = {"solve", "const hc_vec *lu, hc_vec *x", "lu, x",
                                                  "const void *lu, void *x"};
    const struct hc_tables *tables = &g->plan->tables;
    const int32_t *words = g->words, *levels = words + tables->solve.first;
    g_autofree int *ranks = g_new0(int, tables->unknowns);
    hc_begin_function(&g->writer, &signature);
    for (int32_t word = levels[0]; word < levels[1];) {
        /* The backward pass, whose eliminations have pivots, starts a block of its own. */
        const bool backward = words[word + HC_ELIMINATION_PIVOT] != HC_PIVOT_NONE;
        struct result results[BLOCK];
        int count = 0;
        for (; count < SOLVE_BLOCK && word < levels[1] &&
               (words[word + HC_ELIMINATION_PIVOT] != HC_PIVOT_NONE) == backward;
             word += HC_ELIMINATION_WORDS) {
            results[count] = result_of(words + word);
            ranks[results[count++].target] = word;
        }
        hc_begin_block(&g->writer, count);
        for (int i = 0; i < count; i++)
            WRITE(g, "a%d = %s;\n", i, element(g, HC_ARRAY_X, results[i].target).text);
        write_eliminations(g, HC_ARRAY_X, results, count, ranks);
        hc_end_block(&g->writer);
    }
    hc_end_function(&g->writer);
}

static void write_coefficients(struct generator *g)
{
    char number[G_ASCII_DTOSTR_BUF_SIZE];
    WRITE(g, "static const hc_real %s_coefficients[] = {\n", g->writer.prefix);
    for (int i = 0; i < g->plan->coefficients; i++)
        WRITE(g, "HC_R(%s),\n", g_ascii_dtostr(number, sizeof number, hc_plan_numbers(g->plan)[i]));
    WRITE(g, "0};\n\n");
}

void hc_generate_functions(GString *text, const struct hc_plan *plan, const char *prefix)
{
    const struct hc_tables *tables = &plan->tables;
    const int products = MAX(tables->rates.count, tables->partials.count);
    g_autofree int *places = g_new(int, tables->entries);
    g_autofree int *uses = g_new(int, products);
    g_autofree bool *stored = g_new(bool, products);
    struct generator g = {{.text = text, .prefix = prefix}, plan, hc_plan_words(plan), places, 0, uses, stored};
    for (int entry = 0; entry < tables->entries; entry++)
        places[entry] = -1;
    write_coefficients(&g);
    write_solve(&g);
    write_factor(&g);
    write_forcing(&g);
}

void hc_generate_calls(GString *text, const struct hc_plan *plan, const char *prefix)
{
    g_string_append_printf(text, "{\"%s\", %s_forcing, %s_factor, %s_solve}", plan->key, prefix, prefix, prefix);
}
