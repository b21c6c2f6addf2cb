/* Evaluates expressions, and decides what a name stands for. */
#include "mechanisms/readers/fortran/machine.h"

static struct value combine(struct hc_fortran *f, enum joiner joiner, struct value a, struct value b)
{
    bool integers = a.type == TYPE_INTEGER && b.type == TYPE_INTEGER;
    struct shape shape = a.shape;
    if ((a.type == TYPE_STRING || b.type == TYPE_STRING) &&
        (a.type != b.type || (joiner != JOIN_EQUAL && joiner != JOIN_NOT_EQUAL)))
        return scalar(TYPE_REAL, hc_problem(f, "a string can only be tested for equality with another"));
    if (!hc_conform(&shape, b.shape))
        return scalar(TYPE_REAL, hc_problem(f, "two arrays in an expression differ in shape"));
    int top, bottom;
    if (joiner == JOIN_DIVIDE && f->running == RUNNING_RATE && !f->calls && hc_known_integer(f, a, &top) &&
        hc_known_integer(f, b, &bottom) && bottom && top % bottom)
        hc_warn(f, "%d/%d is %d, as in Fortran; write %d./%d if the fraction is meant", top, bottom, top / bottom, top,
                bottom);
    /* Whoever writes 1/2 in a definition means a half, but INT(x)/2 could mean either. */
    if (integers && joiner >= JOIN_DIVIDE && f->running == RUNNING_DEFINITION &&
        f->scope->unit == f->syntax.everywhere) {
        if (joiner == JOIN_DIVIDE && !(hc_known_integer(f, a, &top) && hc_known_integer(f, b, &bottom)))
            return scalar(TYPE_REAL, hc_problem(f, "one integer is divided by another, which may or may not drop the "
                                                   "remainder; write REAL(a)/b, or INT(REAL(a)/b)"));
        integers =
            joiner == JOIN_POWER && hc_known_integer(f, b, &bottom) && bottom >= 0 && hc_known_integer(f, a, &top);
    }
    struct value result = hc_new_value(f,
                                       joiner < JOIN_ADD ? TYPE_LOGICAL
                                       : integers        ? TYPE_INTEGER
                                                         : TYPE_REAL,
                                       shape);
    for (int i = 0; i < shape.count; i++)
        hc_put_item(&result, i, hc_join(f, joiner, integers, item_of(a, i), item_of(b, i)));
    return result;
}

static struct value evaluate_chain(struct hc_fortran *f, const struct expression *operand)
{
    struct value result = hc_evaluate(f, operand);
    while ((operand = operand->next) && !f->error)
        result = combine(f, operand->joiner, result, hc_evaluate(f, operand));
    return result;
}

static struct value negated(struct hc_fortran *f, struct value value)
{
    if (value.type == TYPE_INTEGER) /* integers have no negative zero */
        return combine(f, JOIN_SUBTRACT, scalar(TYPE_INTEGER, f->zero), value);
    struct value result = hc_new_value(f, value.type, value.shape);
    for (int i = 0; i < value.shape.count; i++)
        hc_put_item(&result, i, hc_unary(f->graph, HC_OP_NEGATE, item_of(value, i)));
    return result;
}

static bool collect(struct hc_fortran *f, const struct expression *list, GArray *items, enum type *type);

static bool collect_repeat(struct hc_fortran *f, const struct expression *repeat, GArray *items, enum type *type)
{
    int first, stride;
    const int count = hc_evaluate_range(f, repeat, NULL, &first, &stride);
    struct variable *counter = repeat->key ? hc_variable(f, repeat) : NULL;
    if (count < 0 || (counter && counter->shape.rank))
        return false;
    struct variable unnamed = {.cells = &(struct cell){0}};
    counter = counter ? counter : &unnamed;
    const struct variable before = *counter;
    const hc_node held = counter->cells->node;
    bool known = true;
    counter->type = TYPE_INTEGER;
    for (int i = 0; known && i < count; i++) {
        counter->cells->node = hc_constant(f->graph, first + (double)i * stride);
        known = hc_spend(f, 1) && collect(f, repeat->operands, items, type);
    }
    counter->type = before.type;
    counter->cells->node = held;
    return known;
}

static bool collect(struct hc_fortran *f, const struct expression *list, GArray *items, enum type *type)
{
    for (const struct expression *e = list; e && items->len <= MAX_ELEMENTS; e = e->next) {
        if (e->kind == EXPRESSION_REPEAT) {
            if (!collect_repeat(f, e, items, type))
                return false;
            continue;
        }
        const struct value value = hc_evaluate(f, e);
        g_array_append_vals(items, value.shape.rank ? value.items : &value.node, value.shape.count);
        if (*type != TYPE_REAL)
            *type = value.type;
    }
    return items->len <= MAX_ELEMENTS;
}

static struct value evaluate_array(struct hc_fortran *f, const struct expression *e)
{
    g_autoptr(GArray) items = g_array_new(FALSE, FALSE, sizeof(hc_node));
    enum type type = TYPE_INTEGER;
    if (!collect(f, e->operands, items, &type))
        return scalar(TYPE_REAL,
                      hc_problem(f, "the size of an array is not known at load, or is past %d", MAX_ELEMENTS));
    struct value array = hc_new_value(f, type, (struct shape){1, (int)items->len, {(int)items->len}});
    for (int i = 0; i < array.shape.count; i++)
        hc_put_item(&array, i, g_array_index(items, hc_node, i));
    return array;
}

/* Whether it is an element of one of KPP's own arrays, which a declared array of that name would hide. */
static bool is_kpp_array(struct hc_fortran *f, const struct expression *e, const char *key)
{
    if (!e->has_arguments || e->component || !g_str_equal(e->key, key))
        return false;
    const struct variable *variable = hc_find_variable(f, key);
    return !variable || !(variable->shape.rank || variable->scope);
}

bool hc_is_concentration(struct hc_fortran *f, const struct expression *e)
{
    const bool by_species = e->operands && e->operands->key && g_str_has_prefix(e->operands->key, "ind_");
    return (by_species && is_kpp_array(f, e, "y")) || is_kpp_array(f, e, "c") || is_kpp_array(f, e, "var") ||
           is_kpp_array(f, e, "fix");
}

hc_node hc_concentration(struct hc_fortran *f, const struct expression *e)
{
    const struct expression *argument = e->operands;
    int index;
    if (list_length(argument) == 1 && hc_known_integer(f, hc_evaluate(f, argument), &index) &&
        (guint)index - FIRST_SPECIES_INDEX < f->mechanism->species->len)
        return hc_leaf(f->graph, HC_OP_SPECIES, index - FIRST_SPECIES_INDEX);
    if (!argument || argument->kind != EXPRESSION_NAME || !g_str_has_prefix(argument->key, "ind_"))
        return hc_problem(f, "a concentration must be named as in %s(ind_O3), since species have no fixed numbers",
                          e->name);
    hc_spend(f, (int)f->mechanism->species->len);
    g_autofree char *hint = hc_model_suggest_species(f->mechanism, argument->name + 4);
    return hc_problem(f, "%s names no declared species%s", argument->name, hint);
}

static void offer_procedures(struct hc_spelling *spelling, const struct unit *unit)
{
    GHashTableIter iterator;
    gpointer procedure;
    for (g_hash_table_iter_init(&iterator, unit->procedures); g_hash_table_iter_next(&iterator, NULL, &procedure);)
        if (!g_str_has_prefix(((const struct unit *)procedure)->name, "hc_"))
            hc_spelling_offer(spelling, ((const struct unit *)procedure)->name);
}

static hc_node unknown_function(struct hc_fortran *f, const struct expression *call)
{
    struct hc_spelling spelling = {.written = call->name};
    if (hc_model_find_input(f->mechanism, call->name) < 0 && hc_spend(f, 100)) {
        offer_procedures(&spelling, f->syntax.everywhere);
        offer_procedures(&spelling, f->built_in);
        hc_offer_intrinsics(&spelling);
    }
    g_autofree char *hint = hc_spelling_hint(&spelling);
    g_autofree char *message = g_strdup_printf("the function %s is defined nowhere: give its Fortran with --rate-laws, "
                                               "or the reaction's rate with --set 'k(TAG)=VALUE'%s",
                                               call->name, hint);
    return hc_named_problem(f, call->name, message);
}

/* RCONST(n) is the rate constant of an earlier reaction. */
static hc_node earlier_rate(struct hc_fortran *f, const struct expression *e)
{
    int number;
    if (list_length(e->operands) == 1 && hc_known_integer(f, hc_evaluate(f, e->operands), &number) && number >= 1 &&
        number <= (int)f->mechanism->reactions->len &&
        hc_reaction_at(f->mechanism, number - 1)->rate_constant != HC_NO_NODE)
        return hc_reaction_at(f->mechanism, number - 1)->rate_constant;
    return hc_problem(f, "RCONST can name only an earlier reaction, by its number");
}

static struct value evaluate_call(struct hc_fortran *f, const struct expression *e)
{
    if (hc_is_concentration(f, e))
        return scalar(TYPE_REAL, hc_read_concentration(f, hc_concentration(f, e)));
    if (is_kpp_array(f, e, "rconst"))
        return scalar(TYPE_REAL, earlier_rate(f, e));
    if (hc_names_data(f, e))
        return hc_read_reference(f, e);
    const struct unit *procedure = hc_find_procedure(f, e);
    struct value result;
    if ((!procedure || procedure->built_in) && !f->scope->unit->built_in &&
        g_hash_table_contains(f->foreign_functions, e->key))
        return scalar(TYPE_REAL,
                      hc_problem(f, "%s is not written in Fortran; give it as Fortran with --rate-laws", e->name));
    if (procedure && procedure->kind != UNIT_FUNCTION)
        return scalar(TYPE_REAL, hc_problem(f, "%s is a subroutine, so it has no value", e->name));
    if (procedure)
        return hc_call(f, procedure, e);
    if (hc_call_intrinsic(f, e, &result))
        return result;
    return hc_has_plain_subscripts(f, e) ? hc_read_reference(f, e) : scalar(TYPE_REAL, unknown_function(f, e));
}

static struct value evaluate_name(struct hc_fortran *f, const struct expression *e)
{
    if (e->has_arguments || e->component)
        return e->component ? hc_read_reference(f, e) : evaluate_call(f, e);
    if (f->running == RUNNING_DEFINITION && f->scope->unit == f->syntax.everywhere) {
        const int species = hc_model_find_species(f->mechanism, e->name);
        if (hc_model_find_input(f->mechanism, e->name) >= 0)
            return scalar(TYPE_REAL, hc_fortran_input(f, e->name));
        if (species >= 0)
            return scalar(TYPE_REAL, hc_leaf(f->graph, HC_OP_SPECIES, species));
        if (!f->mechanism->ignore_case && !g_str_equal(e->key, "time"))
            return scalar(TYPE_REAL, hc_fortran_input(f, e->name));
    }
    const int species = hc_indexed_species(f, e->key);
    const struct declaration *declaration = species >= 0 ? hc_find_declaration(f, e->key) : NULL;
    if (species >= 0 && (!declaration || declaration->unit->kind == UNIT_MODULE))
        return scalar(TYPE_INTEGER, hc_constant(f->graph, FIRST_SPECIES_INDEX + species));
    return hc_read_reference(f, e);
}

static struct value evaluate(struct hc_fortran *f, const struct expression *e)
{
    switch (e->kind) {
    case EXPRESSION_LITERAL:
        return scalar(f->no_integers && e->type == TYPE_INTEGER && !f->calls ? TYPE_REAL : e->type,
                      hc_constant(f->graph, e->number));
    case EXPRESSION_NAME:
        return evaluate_name(f, e);
    case EXPRESSION_CHAIN:
        return evaluate_chain(f, e->operands);
    case EXPRESSION_NEGATE:
        return negated(f, hc_evaluate(f, e->operands));
    case EXPRESSION_NOT:
        return combine(f, JOIN_EQUAL, hc_evaluate(f, e->operands), scalar(TYPE_LOGICAL, f->zero));
    case EXPRESSION_ARRAY:
        return evaluate_array(f, e);
    case EXPRESSION_BROKEN:
        return scalar(TYPE_REAL, hc_problem(f, "%s", e->problem));
    default:
        return scalar(TYPE_REAL, hc_problem(f, "a range or implied loop stands where a value is needed"));
    }
}

struct value hc_evaluate(struct hc_fortran *f, const struct expression *e)
{
    if (!hc_enter(f))
        return scalar(TYPE_REAL, f->zero);
    const struct value value = evaluate(f, e);
    f->depth--;
    return value;
}

hc_node hc_evaluate_scalar(struct hc_fortran *f, const struct expression *e)
{
    const struct value value = hc_evaluate(f, e);
    return value.shape.rank || value.type == TYPE_STRING
               ? hc_problem(f, "an array or a string stands where one number is needed")
               : value.node;
}
