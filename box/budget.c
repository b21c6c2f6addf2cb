#include "box/budget.h"

#include <glib.h>

enum { LINES = 10 };

struct share {
    int reaction;
    double amount;
};

static int largest_first(gconstpointer first, gconstpointer second)
{
    const struct share *a = first, *b = second;
    return (a->amount < b->amount) - (a->amount > b->amount);
}

static double net_coefficient(const struct hc_mechanism *mechanism, int reaction, const char *species)
{
    const struct hc_equation equation = hc_mechanism_equation(mechanism, reaction);
    double net = 0, coefficient;
    for (int term = 0; term < equation.reactant_count + equation.product_count; term++)
        if (g_str_equal(hc_mechanism_term(mechanism, reaction, term, &coefficient), species))
            net += term < equation.reactant_count ? -coefficient : coefficient;
    return net;
}

static double total_of(const GArray *shares, guint first)
{
    double total = 0;
    for (guint i = first; i < shares->len; i++)
        total += g_array_index(shares, struct share, i).amount;
    return total;
}

static void print_shares(FILE *stream, const char *heading, GArray *shares, char **reactions)
{
    g_array_sort(shares, largest_first);
    const double total = total_of(shares, 0), rest = total_of(shares, LINES);
    fprintf(stream, "  %s: %.6e\n", heading, total);
    for (guint i = 0; i < MIN(shares->len, LINES); i++) {
        const struct share share = g_array_index(shares, struct share, i);
        fprintf(stream, "    %.6e %5.1f%%  %s\n", share.amount, 100 * share.amount / total, reactions[share.reaction]);
    }
    if (shares->len > LINES)
        fprintf(stream, "    %.6e %5.1f%%  the other %u\n", rest, 100 * rest / total, shares->len - LINES);
}

void hc_budget_print(FILE *stream, const struct hc_mechanism *mechanism, int species, const double *fluxes,
                     const char *span)
{
    const char *name = hc_mechanism_species_name(mechanism, species);
    g_autoptr(GArray) sources = g_array_new(FALSE, FALSE, sizeof(struct share));
    g_autoptr(GArray) sinks = g_array_new(FALSE, FALSE, sizeof(struct share));
    for (int r = 0; r < hc_mechanism_reaction_count(mechanism); r++) {
        const double made = net_coefficient(mechanism, r, name) * fluxes[r];
        if (made != 0)
            g_array_append_vals(made > 0 ? sources : sinks, &(struct share){r, ABS(made)}, 1);
    }
    char **reactions = hc_mechanism_list(mechanism, HC_LIST_REACTIONS);
    fprintf(stream, "Budget of %s over %s: net change %+.6e\n", name, span, total_of(sources, 0) - total_of(sinks, 0));
    print_shares(stream, "Sources", sources, reactions);
    print_shares(stream, "Sinks", sinks, reactions);
    hc_list_free(reactions);
}
