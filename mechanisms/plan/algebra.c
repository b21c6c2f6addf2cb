/* Plans the forcing, the Jacobian, its factorisation and the triangular solves. */
#include "mechanisms/plan/plan.h"
#include "mechanisms/plan/sparsity.h"

enum { MAX_UPDATES = 100 * 1000 * 1000 };

/* One term of one sum. */
struct addend {
    int32_t sum, product;
    double coefficient;
};

/* One term of one entry's elimination. */
struct update {
    int32_t target, upper, lower;
};

struct planner {
    struct hc_plan *plan;
    const struct hc_network *network;
    struct hc_sparsity sparsity;
    GHashTable *coefficients; /* double -> its place among the numbers, plus 1 */
    int *diagonal;            /* per row: its entry. Entries are numbered column by column. */
    /* A tracked flux is an unknown that nothing consumes. Its row comes after the species' rows: the diagonal and
     * then an entry per distinct reactant. It changes no operation on the species. */
    int *flux_row_start;
    int fluxes;
};

/* Lists of words whose starts are written after them, as hc_products and hc_sums hold them. */
static GArray *begin_lists(const struct hc_plan *plan)
{
    GArray *starts = g_array_new(FALSE, FALSE, sizeof(int32_t));
    return g_array_append_val(starts, plan->words->len);
}

static void end_list(const struct hc_plan *plan, GArray *starts)
{
    g_array_append_val(starts, plan->words->len);
}

static int32_t finish_lists(struct hc_plan *plan, GArray *starts)
{
    const int32_t first = hc_plan_add_words(plan, (int32_t *)starts->data, starts->len);
    g_array_unref(starts);
    return first;
}

static int32_t coefficient_place(struct planner *planner, double coefficient)
{
    int place = GPOINTER_TO_INT(g_hash_table_lookup(planner->coefficients, &coefficient));
    if (!place) {
        place = hc_plan_add_number(planner->plan, coefficient) + 1;
        g_hash_table_insert(planner->coefficients, g_memdup2(&coefficient, sizeof coefficient), GINT_TO_POINTER(place));
    }
    return place - 1;
}

static int by_first_word(gconstpointer a, gconstpointer b)
{
    return *(const int32_t *)a - *(const int32_t *)b;
}

/* GLib's sort is stable, so each sum keeps its products in rising order. */
static struct hc_sums add_sums(struct planner *planner, GArray *addends, int count)
{
    g_array_sort(addends, by_first_word);
    GArray *starts = begin_lists(planner->plan);
    guint next = 0;
    for (int sum = 0; sum < count; sum++) {
        for (; next < addends->len && g_array_index(addends, struct addend, next).sum == sum; next++) {
            const struct addend addend = g_array_index(addends, struct addend, next);
            const int32_t term[] = {addend.product, coefficient_place(planner, addend.coefficient)};
            hc_plan_add_words(planner->plan, term, 2);
        }
        end_list(planner->plan, starts);
    }
    planner->plan->operations += addends->len;
    return (struct hc_sums){count, finish_lists(planner->plan, starts)};
}

/* A reaction's rate constant times its factors, less the one at the place left_out. */
static void add_product(struct planner *planner, int32_t r, guint left_out)
{
    const GArray *factors = planner->network->reactions[r].factors;
    hc_plan_add_words(planner->plan, &r, 1);
    for (guint i = 0; i < factors->len; i++)
        if (i != left_out)
            hc_plan_add_words(planner->plan, &g_array_index(factors, int32_t, i), 1);
    planner->plan->operations += factors->len - (left_out < factors->len);
}

static void add_addend(GArray *addends, int sum, int product, double coefficient)
{
    const struct addend addend = {sum, product, coefficient};
    g_array_append_val(addends, addend);
}

static void plan_forcing(struct planner *planner)
{
    struct hc_tables *tables = &planner->plan->tables;
    g_autoptr(GArray) addends = g_array_new(FALSE, FALSE, sizeof(struct addend));
    GArray *starts = begin_lists(planner->plan);
    for (int r = 0; r < planner->network->count; r++) {
        const struct hc_network_reaction *reaction = &planner->network->reactions[r];
        add_product(planner, r, G_MAXUINT);
        end_list(planner->plan, starts);
        for (guint i = 0; i < reaction->changes->len; i++) {
            const struct hc_term change = g_array_index(reaction->changes, struct hc_term, i);
            add_addend(addends, change.species, r, change.coefficient / reaction->scale);
        }
        if (planner->fluxes)
            add_addend(addends, tables->species + r, r, 1 / reaction->scale);
    }
    tables->rates = (struct hc_products){planner->network->count, finish_lists(planner->plan, starts)};
    tables->forcing = add_sums(planner, addends, tables->unknowns);
}

static int entry_at(const struct hc_sparsity *s, int row, int column)
{
    const int *start = s->by_column.start + column, *rows = s->by_column.items;
    return (int)((const int *)bsearch(&row, rows + start[0], start[1] - start[0], sizeof row, by_first_word) - rows);
}

/* How often the factor at a place occurs from there on. */
static guint power_at(const GArray *factors, guint place)
{
    guint power = 1;
    while (place + power < factors->len &&
           g_array_index(factors, int, place + power) == g_array_index(factors, int, place))
        power++;
    return power;
}

static void plan_jacobian(struct planner *planner)
{
    const struct hc_sparsity *s = &planner->sparsity;
    struct hc_tables *tables = &planner->plan->tables;
    g_autoptr(GArray) addends = g_array_new(FALSE, FALSE, sizeof(struct addend));
    GArray *starts = begin_lists(planner->plan);
    int partial = 0, entries = s->by_column.start[s->size];
    for (int r = 0; r < planner->network->count; r++) {
        const struct hc_network_reaction *reaction = &planner->network->reactions[r];
        if (planner->fluxes)
            planner->flux_row_start[r] = entries++;
        for (guint j = 0; j < reaction->factors->len; j += power_at(reaction->factors, j), partial++) {
            const double weight = -(double)power_at(reaction->factors, j) / reaction->scale;
            const int column = s->rows[g_array_index(reaction->factors, int, j)];
            add_product(planner, r, j);
            end_list(planner->plan, starts);
            for (guint i = 0; i < reaction->changes->len; i++) {
                const struct hc_term change = g_array_index(reaction->changes, struct hc_term, i);
                add_addend(addends, entry_at(s, s->rows[change.species], column), partial, weight * change.coefficient);
            }
            if (planner->fluxes)
                add_addend(addends, entries++, partial, weight);
        }
    }
    tables->entries = entries;
    tables->partials = (struct hc_products){partial, finish_lists(planner->plan, starts)};
    tables->jacobian = add_sums(planner, addends, entries);

    tables->diagonal = (int32_t)planner->plan->words->len;
    for (int i = 0; i < s->size; i++)
        hc_plan_add_words(planner->plan, &planner->diagonal[s->rows[i]], 1);
    hc_plan_add_words(planner->plan, planner->flux_row_start, planner->fluxes);
}

/* Ends an elimination whose terms are the words from begin on. */
static void add_elimination(struct hc_plan *plan, GArray *eliminations, int target, guint begin, int pivot)
{
    const int32_t words[HC_ELIMINATION_WORDS] = {target, (int32_t)begin, (int32_t)plan->words->len, pivot};
    if (begin < plan->words->len || pivot != HC_PIVOT_NONE)
        g_array_append_vals(eliminations, words, HC_ELIMINATION_WORDS);
    plan->operations += (plan->words->len - begin) / 2 + (pivot != HC_PIVOT_NONE);
}

static struct hc_eliminations finish_eliminations(struct hc_plan *plan, const GArray *eliminations)
{
    const int32_t first = hc_plan_add_words(plan, (int32_t *)eliminations->data, eliminations->len);
    const int32_t level[] = {first, first + (int32_t)eliminations->len};
    return (struct hc_eliminations){1, hc_plan_add_words(plan, level, 2)};
}

/* The entry that a row of U is multiplied by, to give U a unit diagonal. A row whose species nothing later reads stays
 * as it is, and the solve applies its pivot last. */
static int scale_of_row(const struct planner *planner, int row)
{
    const int diagonal = planner->diagonal[row];
    return diagonal + 1 < planner->sparsity.by_column.start[row + 1] ? diagonal : HC_PIVOT_NONE;
}

/* Crout's form, column by column: entry (i, j) loses L(i, k) U(k, j) for rising k. The diagonal keeps its reciprocal.
 * A column needs only the partial derivatives by its own species, and many entries of L stay those of the Jacobian. */
static void plan_factor(struct planner *planner)
{
    const struct hc_sparsity *s = &planner->sparsity;
    const int *start = s->by_column.start, *rows = s->by_column.items;
    struct hc_plan *plan = planner->plan;
    g_autoptr(GArray) eliminations = g_array_new(FALSE, FALSE, sizeof(int32_t));
    g_autoptr(GArray) updates = g_array_new(FALSE, FALSE, sizeof(struct update));
    for (int column = 0; column < s->size; column++) {
        g_array_set_size(updates, 0);
        for (int upper = start[column]; upper < planner->diagonal[column]; upper++) {
            const int k = rows[upper];
            for (int lower = planner->diagonal[k] + 1; lower < start[k + 1]; lower++) {
                const struct update update = {entry_at(s, rows[lower], column), upper, lower};
                g_array_append_val(updates, update);
            }
        }
        g_array_sort(updates, by_first_word);
        guint next = 0;
        for (int entry = start[column]; entry < start[column + 1]; entry++) {
            const guint begin = plan->words->len;
            for (; next < updates->len && g_array_index(updates, struct update, next).target == entry; next++) {
                const struct update update = g_array_index(updates, struct update, next);
                hc_plan_add_words(plan, (int32_t[]){update.upper, update.lower}, 2);
            }
            const int row = rows[entry];
            const int pivot = row < column    ? scale_of_row(planner, row)
                              : row == column ? HC_PIVOT_INVERT
                                              : HC_PIVOT_NONE;
            add_elimination(plan, eliminations, entry, begin, pivot);
        }
    }
    for (int r = 0; r < planner->fluxes; r++)
        add_elimination(plan, eliminations, planner->flux_row_start[r], plan->words->len, HC_PIVOT_INVERT);
    plan->tables.factor = finish_eliminations(plan, eliminations);
}

/* Each row takes its terms in the order in which they become known. */
static void plan_solve(struct planner *planner)
{
    const struct hc_sparsity *s = &planner->sparsity;
    const int *start = s->by_row.start, *columns = s->by_row.items;
    struct hc_plan *plan = planner->plan;
    g_autoptr(GArray) eliminations = g_array_new(FALSE, FALSE, sizeof(int32_t));
    for (int row = 0; row < s->size; row++) {
        const guint begin = plan->words->len;
        for (const int *column = columns + start[row]; *column < row; column++)
            hc_plan_add_words(plan, (int32_t[]){s->species[*column], entry_at(s, row, *column)}, 2);
        add_elimination(plan, eliminations, s->species[row], begin, scale_of_row(planner, row));
    }
    for (int row = s->size - 1; row >= 0; row--) {
        const guint begin = plan->words->len;
        for (const int *column = columns + start[row + 1] - 1; *column > row; column--)
            hc_plan_add_words(plan, (int32_t[]){s->species[*column], entry_at(s, row, *column)}, 2);
        add_elimination(plan, eliminations, s->species[row], begin,
                        scale_of_row(planner, row) == HC_PIVOT_NONE ? planner->diagonal[row] : HC_PIVOT_NONE);
    }
    for (int r = 0; r < planner->fluxes; r++) {
        const GArray *factors = planner->network->reactions[r].factors;
        const guint begin = plan->words->len;
        int entry = planner->flux_row_start[r];
        for (guint j = 0; j < factors->len; j += power_at(factors, j))
            hc_plan_add_words(plan, (int32_t[]){g_array_index(factors, int, j), ++entry}, 2);
        add_elimination(plan, eliminations, s->size + r, begin, planner->flux_row_start[r]);
    }
    plan->tables.solve = finish_eliminations(plan, eliminations);
}

static void set_key(struct hc_plan *plan)
{
    g_autoptr(GChecksum) digest = g_checksum_new(G_CHECKSUM_SHA256);
    g_checksum_update(digest, (const guchar *)&plan->tables, sizeof plan->tables);
    g_checksum_update(digest, (const guchar *)plan->words->data, (gssize)(plan->words->len * sizeof(int32_t)));
    g_checksum_update(digest, (const guchar *)plan->numbers->data, (gssize)(plan->numbers->len * sizeof(double)));
    g_strlcpy(plan->key, g_checksum_get_string(digest), sizeof plan->key);
}

struct hc_plan *hc_plan_algebra(const struct hc_network *network, bool track_fluxes, GError **error)
{
    struct planner planner = {.network = network, .sparsity = hc_sparsity_of(network)};
    if (planner.sparsity.updates > MAX_UPDATES) {
        hc_fail(error, HC_BAD_INPUT, "factoring this mechanism's Jacobian takes %.3g operations; the limit is %.3g",
                (double)planner.sparsity.updates, (double)MAX_UPDATES);
        hc_sparsity_clear(&planner.sparsity);
        return NULL;
    }
    g_autoptr(GHashTable) coefficients = g_hash_table_new_full(g_double_hash, g_double_equal, g_free, NULL);
    g_autofree int *diagonal = g_new0(int, network->species);
    g_autofree int *flux_row_start = g_new0(int, network->count);
    for (int row = 0; row < network->species; row++)
        diagonal[row] = entry_at(&planner.sparsity, row, row);
    planner.coefficients = coefficients;
    planner.diagonal = diagonal;
    planner.flux_row_start = flux_row_start;
    planner.fluxes = track_fluxes ? network->count : 0;

    struct hc_plan *plan = planner.plan = g_new0(struct hc_plan, 1);
    plan->words = g_array_new(FALSE, FALSE, sizeof(int32_t));
    plan->numbers = g_array_new(FALSE, FALSE, sizeof(double));
    plan->tables.species = network->species;
    plan->tables.unknowns = network->species + planner.fluxes;
    plan->tables.reactions = network->count;
    plan_forcing(&planner);
    plan_jacobian(&planner);
    plan_factor(&planner);
    plan_solve(&planner);
    plan->coefficients = (int)plan->numbers->len;
    set_key(plan);
    hc_sparsity_clear(&planner.sparsity);
    return plan;
}
