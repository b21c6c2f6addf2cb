/* Reschedules a plan's eliminations for a team of threads. Each is cut into pieces that keep its terms in order, and
 * each piece goes to the first level that has room and at which its operands are ready. */
#include "mechanisms/plan/levels.h"

#include "mechanisms/plan/plan.h"

struct scheduler {
    const int32_t *words;
    GPtrArray *levels; /* each a GArray of words */
    /* Per place in x: the first level after its last write, and after its last read. */
    int *written, *read;
    bool in_place; /* lu is x itself */
};

static int ready_in_lu(const struct scheduler *s, int32_t entry)
{
    return s->in_place && entry >= 0 ? s->written[entry] : 0;
}

static int term_ready(const struct scheduler *s, int32_t word)
{
    return MAX(s->written[s->words[word]], ready_in_lu(s, s->words[word + 1]));
}

static int level_with_room(const struct scheduler *s, int level)
{
    while (level < (int)s->levels->len &&
           ((GArray *)s->levels->pdata[level])->len == HC_TEAM_THREADS * HC_ELIMINATION_WORDS)
        level++;
    return level;
}

static void add_piece(struct scheduler *s, int level, const int32_t *piece)
{
    while ((int)s->levels->len <= level)
        g_ptr_array_add(s->levels, g_array_new(FALSE, FALSE, sizeof(int32_t)));
    g_array_append_vals(s->levels->pdata[level], piece, HC_ELIMINATION_WORDS);
    s->written[piece[HC_ELIMINATION_TARGET]] = level + 1;
}

static void schedule(struct scheduler *s, const int32_t *elimination)
{
    const int32_t target = elimination[HC_ELIMINATION_TARGET], end = elimination[HC_ELIMINATION_END];
    int32_t word = elimination[HC_ELIMINATION_BEGIN], pivot = elimination[HC_ELIMINATION_PIVOT];
    while (word < end || pivot != HC_PIVOT_NONE) {
        int32_t piece[HC_ELIMINATION_WORDS] = {target, word, word, HC_PIVOT_NONE};
        const int operands_ready = word < end ? term_ready(s, word) : ready_in_lu(s, pivot);
        const int level = level_with_room(s, MAX(operands_ready, MAX(s->written[target], s->read[target])));
        for (int terms = 0; word < end && terms < HC_PIECE_TERMS && term_ready(s, word) <= level; terms++, word += 2)
            s->read[s->words[word]] = MAX(s->read[s->words[word]], level + 1);
        piece[HC_ELIMINATION_END] = word;
        if (word == end && ready_in_lu(s, pivot) <= level) {
            piece[HC_ELIMINATION_PIVOT] = pivot;
            pivot = HC_PIVOT_NONE;
        }
        add_piece(s, level, piece);
    }
}

static struct hc_eliminations add_levels(struct hc_plan *plan, struct hc_eliminations serial, int places, bool in_place)
{
    g_autoptr(GPtrArray) levels = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    g_autofree int *written = g_new0(int, places);
    g_autofree int *read = g_new0(int, places);
    struct scheduler s = {hc_plan_words(plan), levels, written, read, in_place};
    for (int32_t word = s.words[serial.first]; word < s.words[serial.first + 1]; word += HC_ELIMINATION_WORDS)
        schedule(&s, s.words + word);

    g_autofree int32_t *starts = g_new(int32_t, levels->len + 1);
    for (guint l = 0; l < levels->len; l++) {
        const GArray *level = levels->pdata[l];
        starts[l] = hc_plan_add_words(plan, (int32_t *)level->data, level->len);
    }
    starts[levels->len] = (int32_t)plan->words->len;
    return (struct hc_eliminations){(int32_t)levels->len, hc_plan_add_words(plan, starts, levels->len + 1)};
}

struct hc_plan *hc_plan_for_teams(const struct hc_plan *serial)
{
    struct hc_plan *plan = g_memdup2(serial, sizeof *serial);
    plan->words = g_array_copy(serial->words);
    plan->numbers = g_array_copy(serial->numbers);
    plan->tables.factor = add_levels(plan, serial->tables.factor, serial->tables.entries, true);
    plan->tables.solve = add_levels(plan, serial->tables.solve, serial->tables.unknowns, false);
    return plan;
}
