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

static void store(struct hc_generator *g, const struct term **held, int place)
{
    HC_WRITE(&g->writer, "%s = a%d;\nFENCE;\n", hc_place(g, HC_ARRAY_F, held[place]->unknown).text, place);
    held[place] = NULL;
}

/* The register with an unknown's sum. held gives each register's last term, or NULL. */
static int fetch(struct hc_generator *g, const struct term **held, int unknown)
{
    int place = 0;
    for (int i = 0; i < HC_BLOCK; i++) {
        if (held[i] && held[i]->unknown == unknown)
            return i;
        if (held[place] && (!held[i] || held[i]->next_reaction > held[place]->next_reaction))
            place = i;
    }
    if (held[place])
        store(g, held, place);
    HC_WRITE(&g->writer, "a%d = %s;\n", place, hc_place(g, HC_ARRAY_F, unknown).text);
    return place;
}

void hc_write_forcing(struct hc_generator *g)
{
    static const struct hc_signature signature = {"forcing", "const hc_vec *k, const hc_vec *y, hc_vec *f", "k, y, f",
                                                  "const void *k, const void *y, void *f"};
    const struct hc_tables *tables = &g->plan->tables;
    g_autoptr(GArray) terms = terms_by_reaction(g->words, tables->forcing);
    hc_begin_function(&g->writer, &signature);
    for (const struct term *term = (struct term *)terms->data, *end = term + terms->len; term < end;) {
        const struct term *held[HC_BLOCK] = {0};
        const int block = term->reaction / BLOCK_REACTIONS;
        hc_begin_block(&g->writer, HC_BLOCK);
        for (int reaction = -1; term < end && term->reaction / BLOCK_REACTIONS == block; term++) {
            if (term->reaction != reaction)
                hc_write_product(g, tables->rates, term->reaction);
            reaction = term->reaction;
            const int place = fetch(g, held, term->unknown);
            hc_write_addend(g, place, true, term->number);
            held[place] = term;
            if (term->next_reaction == NEVER)
                store(g, held, place);
        }
        hc_end_block(&g->writer);
    }
    hc_end_function(&g->writer);
}
