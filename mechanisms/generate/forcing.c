/* The forcing, a reaction at a time, so that each rate is computed once and the rate constants are read in order. The
 * registers hold the species' sums; when none is free, the sum whose next term is furthest off goes back to memory. */
#include "mechanisms/generate/forcing.h"

enum { BLOCK_REACTIONS = 256, NEVER = G_MAXINT };

struct term {
    int reaction, unknown;
    int32_t number;
    int next_reaction; /* of that unknown's next term within the block */
};

static int by_reaction(gconstpointer a, gconstpointer b)
{
    return ((const struct term *)a)->reaction - ((const struct term *)b)->reaction;
}

static GArray *terms_by_reaction(const int32_t *words, struct hc_sums sums)
{
    GArray *terms = g_array_new(FALSE, FALSE, sizeof(struct term));
    for (int unknown = 0; unknown < sums.count; unknown++) {
        const int32_t end = words[sums.first + unknown + 1];
        for (int32_t word = words[sums.first + unknown]; word < end; word += 2) {
            const bool goes_on = word + 2 < end && words[word + 2] / BLOCK_REACTIONS == words[word] / BLOCK_REACTIONS;
            const struct term term = {words[word], unknown, words[word + 1], goes_on ? words[word + 2] : NEVER};
            g_array_append_val(terms, term);
        }
    }
    g_array_sort(terms, by_reaction);
    return terms;
}

/* The wide forcing keeps a sum that is not finished in p, and rounds it to f at its last term. */
struct sums {
    struct hc_generator *g;
    bool wide;
    const struct term *held[HC_BLOCK]; /* each register's last term, or NULL */
};

static const int32_t *terms_of(const struct sums *sums, int unknown)
{
    return sums->g->words + sums->g->plan->tables.forcing.first + unknown;
}

static void store(struct sums *sums, int place)
{
    struct hc_generator *g = sums->g;
    const struct term *term = g_steal_pointer(&sums->held[place]);
    const bool last = g->words[terms_of(sums, term->unknown)[1] - 2] == term->reaction;
    if (sums->wide && last)
        HC_WRITE(&g->writer, "*%s = hcp_narrow(a%d);\nFENCE;\n", hc_place(g, HC_ARRAY_F, term->unknown).text, place);
    else
        HC_WRITE(&g->writer, "%s = a%d;\nFENCE;\n",
                 hc_place(g, sums->wide ? HC_ARRAY_P : HC_ARRAY_F, term->unknown).text, place);
}

/* The register with the sum that a term belongs to. */
static int fetch(struct sums *sums, const struct term *term)
{
    struct hc_generator *g = sums->g;
    const struct term **held = sums->held;
    int place = 0;
    for (int i = 0; i < HC_BLOCK; i++) {
        if (held[i] && held[i]->unknown == term->unknown)
            return i;
        if (held[place] && (!held[i] || held[i]->next_reaction > held[place]->next_reaction))
            place = i;
    }
    if (held[place])
        store(sums, place);
    const bool first = g->words[terms_of(sums, term->unknown)[0]] == term->reaction;
    if (sums->wide && first)
        HC_WRITE(&g->writer, "a%d = hcp_widen(*%s);\n", place, hc_place(g, HC_ARRAY_F, term->unknown).text);
    else
        HC_WRITE(&g->writer, "a%d = %s;\n", place,
                 hc_place(g, sums->wide ? HC_ARRAY_P : HC_ARRAY_F, term->unknown).text);
    return place;
}

/* Leaves a rate in t. It is multiplied out in single precision. */
static void write_wide_product(struct hc_generator *g, int reaction)
{
    const int32_t *starts = g->words + g->plan->tables.rates.first + reaction;
    g_autoptr(GString) product = g_string_new(hc_place(g, HC_ARRAY_K, g->words[starts[0]]).text);
    for (int32_t word = starts[0] + 1; word < starts[1]; word++)
        g_string_append_printf(product, " * *%s", hc_place(g, HC_ARRAY_Y, g->words[word]).text);
    HC_WRITE(&g->writer, "t = hcp_widen(*%s);\n", product->str);
}

static void write_term(struct sums *sums, const struct term *term)
{
    struct hc_generator *g = sums->g;
    const int place = fetch(sums, term);
    if (sums->wide && fabs(hc_plan_numbers(g->plan)[term->number]) != 1)
        HC_WRITE(&g->writer, "a%d = hcp_fma(hcp_splat(%s), t, a%d);\n", place,
                 hc_place(g, HC_ARRAY_D, term->number).text, place);
    else
        hc_write_addend(g, place, true, term->number);
    sums->held[place] = term;
    if (term->next_reaction == NEVER)
        store(sums, place);
}

static void write_function(struct hc_generator *g, const GArray *terms, const struct hc_signature *signature, bool wide)
{
    hc_begin_function(&g->writer, signature);
    for (const struct term *term = (struct term *)terms->data, *end = term + terms->len; term < end;) {
        struct sums sums = {g, wide, {0}};
        const int block = term->reaction / BLOCK_REACTIONS;
        hc_begin_block(&g->writer, HC_BLOCK);
        for (int reaction = -1; term < end && term->reaction / BLOCK_REACTIONS == block; term++) {
            if (term->reaction != reaction && wide)
                write_wide_product(g, term->reaction);
            else if (term->reaction != reaction)
                hc_write_product(g, g->plan->tables.rates, term->reaction);
            reaction = term->reaction;
            write_term(&sums, term);
        }
        hc_end_block(&g->writer);
    }
    hc_end_function(&g->writer);
}

void hc_write_forcing(struct hc_generator *g)
{
    static const struct hc_signature plain = {"forcing", "const hc_vec *k, const hc_vec *y, hc_vec *f", "k, y, f",
                                              "const void *k, const void *y, void *f", "hc_vec"};
    static const struct hc_signature wide = {"wide_forcing", "hc_halves *k, hc_halves *y, hcp_vec *p, hc_halves *f",
                                             "(void *)k, (void *)y, p, f",
                                             "const void *k, const void *y, void *p, void *f", "hcp_vec"};
    g_autoptr(GArray) terms = terms_by_reaction(g->words, g->plan->tables.forcing);
    write_function(g, terms, &plain, false);
    HC_WRITE(&g->writer, "#if HC_PRECISION == 32\n");
    write_function(g, terms, &wide, true);
    HC_WRITE(&g->writer, "#else\n#define %s_wide_forcing 0\n#endif\n\n", g->writer.prefix);
}
