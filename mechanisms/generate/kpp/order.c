/* KPP lists the variable species that are a reactant, and then the others, each as declared. Unless #REORDER is off, it
 * then swaps into each place in turn the first species with the least Markowitz product. Fixed species follow. */
#include "mechanisms/generate/kpp/order.h"

/* Where a matrix over the state has entries, and how many in each row and column that is not yet eliminated. */
struct pattern {
    size_t size;
    bool *entries;
    int *in_row, *in_column, count;
};

static void add_entry(struct pattern *pattern, int row, int column)
{
    bool *entry = &pattern->entries[row * pattern->size + column];
    pattern->in_row[row] += !*entry;
    pattern->in_column[column] += !*entry;
    pattern->count += !*entry;
    *entry = true;
}

static bool has_entry(const struct pattern *pattern, int row, int column)
{
    return pattern->entries[row * pattern->size + column];
}

static int state_of(const struct hc_mechanism *mechanism, const GArray *terms, guint i)
{
    return hc_species_at(mechanism, g_array_index(terms, struct hc_term, i).species)->state_index;
}

/* KPP adds up coefficients in single precision, and rounds those of a family's counter to six decimals. */
static bool changes(const struct hc_mechanism *mechanism, const struct hc_reaction *reaction, int state)
{
    float change = 0;
    for (guint i = 0; i < reaction->reactants->len; i++)
        if (state_of(mechanism, reaction->reactants, i) == state)
            change = (float)(change - g_array_index(reaction->reactants, struct hc_term, i).coefficient);
    for (guint i = 0; i < reaction->products->len; i++)
        if (state_of(mechanism, reaction->products, i) == state)
            change = (float)(change + g_array_index(reaction->products, struct hc_term, i).coefficient);
    return fabsf(change) > (hc_state_species(mechanism, state)->counter ? 5e-7F : 0);
}

static void add_reaction(struct pattern *pattern, const struct hc_mechanism *mechanism,
                         const struct hc_reaction *reaction, bool *reactive)
{
    const GArray *sides[] = {reaction->reactants, reaction->products};
    for (guint j = 0; j < reaction->reactants->len; j++) {
        const int column = state_of(mechanism, reaction->reactants, j);
        if (column < 0)
            continue;
        reactive[column] = true;
        for (int side = 0; side < 2; side++)
            for (guint i = 0; i < sides[side]->len; i++) {
                const int row = state_of(mechanism, sides[side], i);
                if (row >= 0 && changes(mechanism, reaction, row))
                    add_entry(pattern, row, column);
            }
    }
}

static int markowitz(const struct pattern *pattern, int state)
{
    return (pattern->in_row[state] - 1) * (pattern->in_column[state] - 1);
}

/* Adds the fill of eliminating states[0] from those after it. */
static void eliminate(struct pattern *pattern, const int *states, int count)
{
    for (int i = 1; i < count; i++) {
        pattern->in_column[states[i]] -= has_entry(pattern, *states, states[i]);
        if (!has_entry(pattern, states[i], *states))
            continue;
        pattern->in_row[states[i]]--;
        for (int j = 1; j < count; j++)
            if (has_entry(pattern, *states, states[j]))
                add_entry(pattern, states[i], states[j]);
    }
}

static void factor(struct pattern *pattern, int *states, int count, bool reorders)
{
    for (int place = 0; place < count; place++) {
        int best = place;
        for (int i = place + 1; i < count && reorders; i++)
            best = markowitz(pattern, states[i]) < markowitz(pattern, states[best]) ? i : best;
        const int pivot = states[best];
        states[best] = states[place];
        states[place] = pivot;
        eliminate(pattern, states + place, count - place);
    }
}

struct hc_kpp_order hc_kpp_order_of(const struct hc_mechanism *mechanism)
{
    const int count = (int)mechanism->state->len;
    g_autofree bool *entries = g_new0(bool, (size_t)count *count);
    g_autofree bool *reactive = g_new0(bool, count);
    g_autofree int *in_row = g_new0(int, count);
    g_autofree int *in_column = g_new0(int, count);
    g_autofree int *states = g_new0(int, count);
    struct pattern pattern = {count, entries, in_row, in_column, 0};
    for (int i = 0; i < count; i++)
        add_entry(&pattern, i, i);
    for (guint r = 0; r < mechanism->reactions->len; r++)
        add_reaction(&pattern, mechanism, hc_reaction_at(mechanism, (int)r), reactive);

    struct hc_kpp_order order = {.species = g_array_new(FALSE, FALSE, sizeof(int)),
                                 .variable = count,
                                 .jacobian_entries = pattern.count,
                                 .rows = g_array_new(FALSE, FALSE, sizeof(int)),
                                 .columns = g_array_new(FALSE, FALSE, sizeof(int))};
    for (int i = 0; i < count; i++)
        if (reactive[i])
            states[order.reactive++] = i;
    for (int i = 0, place = order.reactive; i < count; i++)
        if (!reactive[i])
            states[place++] = i;
    factor(&pattern, states, count, !mechanism->kpp.keeps_order);

    for (int row = 1; row <= count; row++) {
        g_array_append_val(order.species, g_array_index(mechanism->state, int, states[row - 1]));
        for (int column = 1; column <= count; column++)
            if (has_entry(&pattern, states[row - 1], states[column - 1])) {
                g_array_append_val(order.rows, row);
                g_array_append_val(order.columns, column);
            }
    }
    for (int i = 0; i < (int)mechanism->species->len; i++)
        if (hc_species_at(mechanism, i)->fixed && hc_species_at(mechanism, i)->used)
            g_array_append_val(order.species, i);
    return order;
}

void hc_kpp_order_clear(struct hc_kpp_order *order)
{
    g_array_unref(order->species);
    g_array_unref(order->rows);
    g_array_unref(order->columns);
}
