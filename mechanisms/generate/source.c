#include "mechanisms/generate/source.h"

#include <stdlib.h>
#define TUNE(name, value) (getenv(name) ? atoi(getenv(name)) : value)

/* A block is a few results that grow side by side in registers, so that their chains of dependent operations overlap
 * and each shared operand is loaded once. A part is a function: the compiler's time grows faster than its length. */
enum { MAX_BLOCK = 128, PART_BYTES = 60000 };

struct signature {
    const char *name, *parameters, *arguments, *public_parameters;
};

struct writer {
    GString *text;
    const struct hc_plan *plan;
    const int32_t *words;
    const char *prefix;
    const struct signature *signature;
    int parts;
    size_t part_start;
    bool *stored; /* per product: an earlier block has left it in p */
    bool store_products;
};

/* One result of a block, held in the variable a<its place in the block>. */
struct result {
    int32_t target, next, end, pivot;
    bool started, done;
};

#define WRITE(writer, ...) g_string_append_printf((writer)->text, __VA_ARGS__)

static void begin_part(struct writer *writer)
{
    WRITE(writer, "PART %s_%s_%d(%s)\n{\n", writer->prefix, writer->signature->name, writer->parts++,
          writer->signature->parameters);
    writer->part_start = writer->text->len;
}

static void begin_function(struct writer *writer, const struct signature *signature)
{
    writer->signature = signature;
    writer->parts = 0;
    begin_part(writer);
}

static void end_function(struct writer *writer)
{
    const struct signature *signature = writer->signature;
    WRITE(writer, "}\n\nstatic void %s_%s(%s)\n{\n", writer->prefix, signature->name, signature->public_parameters);
    for (int part = 0; part < writer->parts; part++)
        WRITE(writer, "    %s_%s_%d(%s);\n", writer->prefix, signature->name, part, signature->arguments);
    WRITE(writer, "}\n\n");
}

static void begin_block(struct writer *writer, int count)
{
    if (writer->text->len - writer->part_start > PART_BYTES) {
        WRITE(writer, "}\n\n");
        begin_part(writer);
    }
    WRITE(writer, "    {\n        hc_vec t");
    for (int i = 0; i < count; i++)
        WRITE(writer, ", a%d", i);
    WRITE(writer, ";\n");
}

static void end_block(struct writer *writer)
{
    WRITE(writer, "    }\n    FENCE;\n");
}

/* Leaves a product in t. */
static void write_product(struct writer *writer, struct hc_products products, int product, bool needed_later)
{
    const int32_t *starts = writer->words + products.first + product;
    if (writer->stored[product]) {
        WRITE(writer, "        t = p[%d];\n", product);
        return;
    }
    WRITE(writer, "        t = k[%d]", writer->words[starts[0]]);
    for (int32_t word = starts[0] + 1; word < starts[1]; word++)
        WRITE(writer, " * y[%d]", writer->words[word]);
    writer->stored[product] = writer->store_products && needed_later && starts[1] - starts[0] > 1;
    if (writer->stored[product])
        WRITE(writer, ", p[%d] = t", product);
    WRITE(writer, ";\n");
}

/* Each form gives the bits of fma(coefficient, t, sum) with a sum that starts at -0. */
static void write_addend(struct writer *writer, int place, bool started, double coefficient)
{
    char number[G_ASCII_DTOSTR_BUF_SIZE];
    g_ascii_dtostr(number, sizeof number, coefficient);
    if (fabs(coefficient) == 1 && started)
        WRITE(writer, "        a%d %c= t;\n", place, coefficient < 0 ? '-' : '+');
    else if (fabs(coefficient) == 1)
        WRITE(writer, "        a%d = %st;\n", place, coefficient < 0 ? "-" : "");
    else if (started)
        WRITE(writer, "        a%d = hc_fma(C(%s), t, a%d);\n", place, number, place);
    else
        WRITE(writer, "        a%d = C(%s) * t;\n", place, number);
}

/* Leaves the sums of the given numbers in the block's variables. uses counts each product's terms still to come. */
static void write_sums(struct writer *writer, struct hc_products products, struct hc_sums sums, const int *numbers,
                       int count, int *uses)
{
    const int32_t *words = writer->words;
    struct result results[MAX_BLOCK];
    for (int i = 0; i < count; i++) {
        results[i] = (struct result){.next = words[sums.first + numbers[i]], .end = words[sums.first + numbers[i] + 1]};
        if (results[i].next == results[i].end)
            WRITE(writer, "        a%d = C(-0.0);\n", i);
    }
    for (;;) {
        int product = G_MAXINT;
        for (int i = 0; i < count; i++)
            if (results[i].next < results[i].end)
                product = MIN(product, words[results[i].next]);
        if (product == G_MAXINT)
            return;
        for (int i = 0; i < count; i++)
            uses[product] -= results[i].next < results[i].end && words[results[i].next] == product;
        write_product(writer, products, product, uses[product] > 0);
        for (struct result *r = results; r < results + count; r++) {
            if (r->next == r->end || words[r->next] != product)
                continue;
            write_addend(writer, (int)(r - results), r->started, hc_plan_numbers(writer->plan)[words[r->next + 1]]);
            r->started = true;
            r->next += 2;
        }
    }
}

static int *count_uses(struct writer *writer, struct hc_products products, struct hc_sums sums)
{
    int *uses = g_new0(int, products.count + 1);
    for (int32_t word = writer->words[sums.first]; word < writer->words[sums.first + sums.count]; word += 2)
        uses[writer->words[word]]++;
    g_free(writer->stored);
    writer->stored = g_new0(bool, products.count + 1);
    return uses;
}

static void finish_result(struct writer *writer, const char *array, struct result *result, int place)
{
    if (result->pivot == HC_PIVOT_INVERT)
        WRITE(writer, "        a%d = 1 / a%d;\n", place, place);
    else if (result->pivot != HC_PIVOT_NONE)
        WRITE(writer, "        a%d *= lu[%d];\n", place, result->pivot);
    WRITE(writer, "        %s[%d] = a%d;\n", array, result->target, place);
    result->done = true;
}

static bool is_pending(const struct result *results, int count, int32_t target)
{
    for (int i = 0; i < count; i++)
        if (results[i].target == target && !results[i].done)
            return true;
    return false;
}

/* Runs eliminations whose starting values are in the block's variables. ranks orders the operands as their terms do. */
static void write_eliminations(struct writer *writer, const char *array, struct result *results, int count,
                               const int *ranks)
{
    const int32_t *words = writer->words;
    for (;;) {
        int32_t operand = -1;
        for (int i = 0; i < count; i++)
            if (!results[i].done && results[i].next == results[i].end)
                finish_result(writer, array, &results[i], i);
        for (const struct result *r = results; r < results + count; r++)
            if (!r->done && !is_pending(results, count, words[r->next]) &&
                (operand < 0 || ranks[words[r->next]] < ranks[operand]))
                operand = words[r->next];
        if (operand < 0)
            return;
        WRITE(writer, "        t = %s[%d];\n", array, operand);
        for (int i = 0; i < count; i++) {
            if (results[i].done || words[results[i].next] != operand)
                continue;
            WRITE(writer, "        a%d = hc_fnma(t, lu[%d], a%d);\n", i, words[results[i].next + 1], i);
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
static void write_forcing(struct writer *writer)
{
    static const struct signature signature = {
        "forcing", "const hc_vec *restrict k, const hc_vec *restrict y, hc_vec *restrict p, hc_vec *restrict f",
        "k, y, p, f", "const void *k, const void *y, void *p, void *f"};
    const struct hc_tables *tables = &writer->plan->tables;
    const int block = TUNE("FB", 24);
    g_autofree int *uses = count_uses(writer, tables->rates, tables->forcing);
    g_autofree int *order = g_new(int, tables->unknowns);
    for (int i = 0; i < tables->unknowns; i++)
        order[i] = i;
    g_qsort_with_data(order, tables->unknowns, sizeof *order, by_falling_length,
                      (gpointer)(writer->words + tables->forcing.first));
    writer->store_products = TUNE("FS", 0);
    begin_function(writer, &signature);
    for (int first = 0; first < tables->unknowns; first += block) {
        const int count = MIN(block, tables->unknowns - first);
        begin_block(writer, count);
        write_sums(writer, tables->rates, tables->forcing, order + first, count, uses);
        for (int i = 0; i < count; i++)
            WRITE(writer, "        f[%d] = a%d;\n", order[first + i], i);
        end_block(writer);
    }
    end_function(writer);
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
static void write_factor(struct writer *writer)
{
    static const struct signature signature = {"factor",
                                               "const hc_vec *restrict k, const hc_vec *restrict y, "
                                               "const hc_vec *restrict shift, hc_vec *restrict p, hc_vec *restrict lu",
                                               "k, y, shift, p, lu",
                                               "const void *k, const void *y, const void *shift, void *p, void *lu"};
    const struct hc_tables *tables = &writer->plan->tables;
    const int32_t *words = writer->words, *levels = words + tables->factor.first;
    const int block = TUNE("LB", 24);
    g_autofree int *uses = count_uses(writer, tables->partials, tables->jacobian);
    g_autofree int *entries = g_new(int, tables->entries);
    g_autofree struct result *results = g_new(struct result, tables->entries);
    for (int entry = 0; entry < tables->entries; entry++) {
        entries[entry] = entry;
        results[entry] = (struct result){.target = entry, .pivot = HC_PIVOT_NONE};
    }
    for (int32_t word = levels[0]; word < levels[1]; word += HC_ELIMINATION_WORDS)
        results[words[word + HC_ELIMINATION_TARGET]] = result_of(words + word);
    writer->store_products = TUNE("LS", 0);
    begin_function(writer, &signature);
    for (int first = 0, count; first < tables->entries; first += count) {
        count = 1;
        while (count < block && first + count < tables->entries && !reads_from(words, results[first + count], first))
            count++;
        begin_block(writer, count);
        write_sums(writer, tables->partials, tables->jacobian, entries + first, count, uses);
        for (int i = 0; i < count; i++)
            if (results[first + i].pivot == HC_PIVOT_INVERT)
                WRITE(writer, "        a%d += *shift;\n", i);
        write_eliminations(writer, "lu", results + first, count, entries);
        end_block(writer);
    }
    end_function(writer);
}

static void write_solve(struct writer *writer)
{
    static const struct signature signature = {"solve", "const hc_vec *restrict lu, hc_vec *restrict x", "lu, x",
                                               "const void *lu, void *x"};
    const struct hc_tables *tables = &writer->plan->tables;
    const int32_t *words = writer->words, *levels = words + tables->solve.first;
    const int block = TUNE("SB", 12);
    g_autofree int *ranks = g_new0(int, tables->unknowns);
    begin_function(writer, &signature);
    for (int32_t word = levels[0]; word < levels[1];) {
        /* The backward pass, whose eliminations have pivots, starts a block of its own. */
        const bool backward = words[word + HC_ELIMINATION_PIVOT] != HC_PIVOT_NONE;
        struct result results[MAX_BLOCK];
        int count = 0;
        for (; count < block && word < levels[1] && (words[word + HC_ELIMINATION_PIVOT] != HC_PIVOT_NONE) == backward;
             word += HC_ELIMINATION_WORDS) {
            results[count] = result_of(words + word);
            ranks[results[count++].target] = word;
        }
        begin_block(writer, count);
        for (int i = 0; i < count; i++)
            WRITE(writer, "        a%d = x[%d];\n", i, results[i].target);
        write_eliminations(writer, "x", results, count, ranks);
        end_block(writer);
    }
    end_function(writer);
}

void hc_generate_functions(GString *text, const struct hc_plan *plan, const char *prefix)
{
    struct writer writer = {.text = text, .plan = plan, .words = hc_plan_words(plan), .prefix = prefix};
    write_forcing(&writer);
    write_factor(&writer);
    write_solve(&writer);
    g_free(writer.stored);
}

void hc_generate_calls(GString *text, const struct hc_plan *plan, const char *prefix)
{
    g_string_append_printf(text, "{\"%s\", %s_forcing, %s_factor, %s_solve}", plan->key, prefix, prefix, prefix);
}
