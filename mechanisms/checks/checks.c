#include "mechanisms/checks/checks.h"

#include <math.h>

#include "base/spelling.h"
#include "mechanisms/checks/evaluator.h"

/* No two neutral molecules meet more often than this, in cm3 molecule-1 s-1. */
#define COLLISION_LIMIT 1e-9
/* In cm6 molecule-2 s-1: ten times the largest low-pressure limits, those of the peroxyacyl nitrates and adducts. */
#define THREE_BODY_LIMIT 1e-25
#define TYPICAL_TEMPERATURE 298.0 /* K */
#define TYPICAL_PRESSURE 101325.0 /* Pa */
#define TYPICAL_AIR 2.46e19       /* molecule cm-3 */

struct checker {
    const struct hc_mechanism *mechanism;
    GPtrArray *findings;
};

/* Takes over what, which continues the sentence. */
static void report_reaction(struct checker *c, int reaction, char *what)
{
    g_autofree char *description = hc_model_describe_reaction(c->mechanism, reaction);
    hc_add_warning(c->findings, hc_reaction_at(c->mechanism, reaction)->place, "%s %s", description, what);
    g_free(what);
}

static int compare_terms(gconstpointer a, gconstpointer b)
{
    return ((const struct hc_term *)a)->species - ((const struct hc_term *)b)->species;
}

/* The sum of the two sides, with weights: one term for each species, in order. */
static GArray *merged_terms(const struct hc_reaction *reaction, double reactant_weight, double product_weight)
{
    GArray *terms = g_array_new(FALSE, FALSE, sizeof(struct hc_term));
    for (int side = 0; side < 2; side++) {
        const GArray *written = side ? reaction->products : reaction->reactants;
        const double weight = side ? product_weight : reactant_weight;
        for (guint i = 0; i < written->len && weight != 0; i++) {
            struct hc_term term = g_array_index(written, struct hc_term, i);
            term.coefficient *= weight;
            g_array_append_val(terms, term);
        }
    }
    g_array_sort(terms, compare_terms);
    struct hc_term *term = (void *)terms->data;
    guint kept = 0;
    for (guint i = 0; i < terms->len; i++)
        if (kept > 0 && term[kept - 1].species == term[i].species)
            term[kept - 1].coefficient += term[i].coefficient;
        else
            term[kept++] = term[i];
    return g_array_set_size(terms, kept);
}

static void check_species(struct checker *c)
{
    enum { NAMED = 1, MADE = 2, LOST = 4 };
    const struct hc_mechanism *m = c->mechanism;
    g_autofree unsigned char *roles = g_new0(unsigned char, m->species->len);
    for (guint r = 0; r < m->reactions->len; r++) {
        g_autoptr(GArray) net = merged_terms(hc_reaction_at(m, r), -1, 1);
        for (guint i = 0; i < net->len; i++) {
            const struct hc_term term = g_array_index(net, struct hc_term, i);
            roles[term.species] |= NAMED | (term.coefficient > 0 ? MADE : term.coefficient < 0 ? LOST : 0);
        }
    }
    static const char *const faults[] = {
        [0] = "is unused: it is declared, but no equation names it",
        [NAMED] = "is never made and never lost, so it could be fixed",
        [NAMED | MADE] = "is never lost, so it can only build up",
        [NAMED | LOST] = "is never made, so it needs an initial value or a source",
        [NAMED | MADE | LOST] = NULL,
    };
    for (guint s = 0; s < m->species->len; s++) {
        const struct hc_species *species = hc_species_at(m, s);
        if (faults[roles[s]] && !species->counter && (!species->fixed || !roles[s]))
            hc_add_warning(c->findings, species->place, "species %s %s", species->name, faults[roles[s]]);
    }
}

struct atom_balance {
    const char *atom;
    double count[2]; /* among the reactants and among the products */
};

/* Returns false if a species' atoms are not all declared. */
static bool count_atoms(const struct hc_mechanism *m, const GArray *terms, int side, GArray *balances)
{
    for (guint i = 0; i < terms->len; i++) {
        const struct hc_term term = g_array_index(terms, struct hc_term, i);
        const struct hc_species *species = hc_species_at(m, term.species);
        if (!species->atoms_complete)
            return false;
        for (guint a = 0; a < species->atoms->len; a++) {
            const struct hc_atom_count atoms = g_array_index(species->atoms, struct hc_atom_count, a);
            guint b = 0;
            while (b < balances->len && g_array_index(balances, struct atom_balance, b).atom != atoms.atom)
                b++;
            if (b == balances->len)
                g_array_append_vals(balances, &(struct atom_balance){.atom = atoms.atom}, 1);
            g_array_index(balances, struct atom_balance, b).count[side] += term.coefficient * atoms.count;
        }
    }
    return terms->len > 0; /* a plain source or sink is not meant to balance */
}

static void check_atoms(struct checker *c, int r)
{
    const struct hc_reaction *reaction = hc_reaction_at(c->mechanism, r);
    g_autoptr(GArray) balances = g_array_new(FALSE, FALSE, sizeof(struct atom_balance));
    if (!count_atoms(c->mechanism, reaction->reactants, 0, balances) ||
        !count_atoms(c->mechanism, reaction->products, 1, balances))
        return;
    g_autoptr(GString) faults = g_string_new(NULL);
    for (guint b = 0; b < balances->len; b++) {
        const struct atom_balance balance = g_array_index(balances, struct atom_balance, b);
        if (fabs(balance.count[1] - balance.count[0]) > 1e-6)
            g_string_append_printf(faults, "%s%g %s in, %g out", faults->len ? "; " : "", balance.count[0],
                                   balance.atom, balance.count[1]);
    }
    if (faults->len > 0)
        report_reaction(c, r, g_strdup_printf("does not balance its atoms: %s", faults->str));
}

static void check_negative_products(struct checker *c, int r)
{
    g_autoptr(GArray) products = merged_terms(hc_reaction_at(c->mechanism, r), 0, 1);
    for (guint i = 0; i < products->len; i++) {
        const struct hc_term term = g_array_index(products, struct hc_term, i);
        if (term.coefficient < 0)
            report_reaction(c, r,
                            g_strdup_printf("has the negative product %s, which it can drive below zero",
                                            hc_species_at(c->mechanism, term.species)->name));
    }
}

static bool is_light(const char *input)
{
    return g_regex_match_simple("^(j[(_]|photol\\(|photo\\.|sun$|zenith$)", input, G_REGEX_CASELESS, 0);
}

/* For each node, whether it reads sunlight. That tells a photolysis from the thermal reaction of the same equation,
 * also in the dialects that write no hv. */
static bool *find_sunlit_nodes(const struct hc_mechanism *m)
{
    bool *sunlit = g_new0(bool, hc_graph_size(m->graph));
    for (hc_node node = 0; node < hc_graph_size(m->graph); node++) {
        const struct hc_expression *e = hc_graph_at(m->graph, node);
        sunlit[node] = e->op == HC_OP_INPUT && is_light(hc_input_at(m, e->index)->name);
        for (int i = 0; i < hc_op_arity(e->op); i++)
            sunlit[node] |= sunlit[e->operands[i]];
    }
    return sunlit;
}

/* seen maps each equation, in a form that ignores the order of its terms, to its first reaction's number. */
static void check_duplicate(struct checker *c, int r, bool is_photolysis, GHashTable *seen)
{
    g_autoptr(GString) key = g_string_new(is_photolysis ? "hv " : "");
    for (int side = 0; side < 2; side++) {
        g_autoptr(GArray) terms = merged_terms(hc_reaction_at(c->mechanism, r), !side, side);
        for (guint i = 0; i < terms->len; i++)
            g_string_append_printf(key, "%d*%.12g ", g_array_index(terms, struct hc_term, i).species,
                                   g_array_index(terms, struct hc_term, i).coefficient);
        g_string_append_c(key, '=');
    }
    const int first = GPOINTER_TO_INT(g_hash_table_lookup(seen, key->str));
    if (first)
        report_reaction(c, r,
                        g_strdup_printf("is a duplicate of reaction %d, on line %d; their rates add", first,
                                        hc_reaction_at(c->mechanism, first - 1)->place.line));
    else
        g_hash_table_insert(seen, g_strdup(key->str), GINT_TO_POINTER(r + 1));
}

static void check_rate_constant(struct checker *c, int r, struct hc_evaluator *evaluator, const char *conditions)
{
    const struct hc_reaction *reaction = hc_reaction_at(c->mechanism, r);
    double k, order = 0;
    if (!hc_evaluator_value(evaluator, reaction->rate_constant, &k))
        return;
    for (guint i = 0; i < reaction->reactants->len; i++)
        order += g_array_index(reaction->reactants, struct hc_term, i).coefficient;
    const double in_molecules = k / pow(c->mechanism->molecules_per_unit, order - 1);
    const double limit = order == 2 ? COLLISION_LIMIT : THREE_BODY_LIMIT;
    if (!isfinite(k))
        report_reaction(c, r, g_strdup_printf("has a rate constant that is not finite%s", conditions));
    else if (k < 0)
        report_reaction(c, r, g_strdup_printf("has a negative rate constant%s: %.3g", conditions, k));
    else if ((order == 2 || order == 3) && in_molecules > limit)
        report_reaction(c, r,
                        g_strdup_printf("has a rate constant of %.3g %s s-1%s, above the collision limit of about %g",
                                        in_molecules, order == 2 ? "cm3 molecule-1" : "cm6 molecule-2", conditions,
                                        limit));
}

/* Rate constants are judged at the ground if the temperature or the air is missing. Returns the input's value there, or
 * 0. Only in mol m-3 is PRESS known to be in Pa, and only otherwise is M in molecule cm-3. */
static double typical_value(const struct hc_mechanism *m, const char *input)
{
    g_autofree char *name = g_ascii_strup(input, -1);
    if (g_str_equal(name, "TEMP"))
        return TYPICAL_TEMPERATURE;
    if (m->molecules_per_unit != 1)
        return g_str_equal(name, "PRESS") ? TYPICAL_PRESSURE : 0;
    return g_strv_contains((const char *[]){"M", "C_M", "NUMDEN", NULL}, name) ? TYPICAL_AIR : 0;
}

/* A misspelt name in a rate loads as a new input. */
static void check_spelling(struct checker *c, const struct hc_input *input)
{
    static const char *const usual[] = {"TEMP", "PRESS", "SUN", "TIME", "CFACTOR", "NUMDEN", "C_H2O", "H2O", "zenith"};
    struct hc_spelling spelling = {.written = input->name};
    for (size_t i = 0; i < G_N_ELEMENTS(usual); i++)
        hc_spelling_offer(&spelling, usual[i]);
    /* Short names are near one another by chance, as RO2 and SO2 are, unless 0 stands for O. */
    const bool telling = strlen(input->name) > 3 || spelling.distance == 1;
    if (spelling.nearest && spelling.distance > 0 && telling)
        hc_add_warning(c->findings, input->place, "nothing defines %s, so it is an input; did you mean %s?",
                       input->name, spelling.nearest);
}

void hc_check_mechanism(const struct hc_mechanism *mechanism, const GArray *missing, GPtrArray *findings)
{
    struct checker c = {mechanism, findings};
    struct hc_evaluator *evaluator = hc_evaluator_new(mechanism);
    const char *conditions = "";
    for (guint i = 0; i < missing->len; i++) {
        const struct hc_target target = g_array_index(missing, struct hc_target, i);
        if (target.kind != HC_TARGET_INPUT)
            continue;
        const struct hc_input *input = hc_input_at(mechanism, target.index);
        const double typical = typical_value(mechanism, input->name);
        if (input->problem)
            hc_add_warning(findings, input->place, "%s", input->problem);
        else if (typical > 0)
            hc_evaluator_give(evaluator, target, typical);
        else
            check_spelling(&c, input);
        conditions = typical == TYPICAL_TEMPERATURE ? " at 298 K" : conditions;
    }
    g_autofree bool *sunlit = find_sunlit_nodes(mechanism);
    g_autoptr(GHashTable) equations = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (int r = 0; r < (int)mechanism->reactions->len; r++) {
        check_rate_constant(&c, r, evaluator, conditions);
        check_atoms(&c, r);
        check_negative_products(&c, r);
        check_duplicate(&c, r, sunlit[hc_reaction_at(mechanism, r)->rate_constant], equations);
    }
    hc_evaluator_free(evaluator);
    check_species(&c);
}
