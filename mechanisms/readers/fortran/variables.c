/* Variables, made when first used, and the inputs that stand for those which nothing assigns. */
#include "mechanisms/readers/fortran/machine.h"

static const struct declaration *declared_in(const struct unit *unit, const char *key)
{
    return g_hash_table_lookup(unit->declarations, key);
}

/* A module sees its own parameters first; variables of one name are one variable in all modules. */
const struct declaration *hc_find_declaration(const struct hc_fortran *f, const char *key)
{
    for (const struct unit *unit = f->scope->unit; unit; unit = unit->parent) {
        const struct declaration *own = declared_in(unit, key);
        if (own && (own->parameter || unit->kind != UNIT_MODULE))
            return own;
    }
    const struct declaration *shared = declared_in(f->syntax.everywhere, key),
                             *built_in = declared_in(f->built_in, key);
    return shared ? shared : built_in && built_in->parameter ? built_in : NULL;
}

/* Evaluates what a declaration holds where it was written. */
static struct value evaluate_declared(struct hc_fortran *f, struct scope *scope, const struct declaration *declaration,
                                      const struct expression *e)
{
    struct scope *const caller = f->scope, module = {.unit = declaration->unit};
    const struct hc_place place = f->place;
    f->scope = scope ? scope : &module;
    hc_move_to(f, declaration->place);
    const struct value value = hc_evaluate(f, e);
    f->scope = caller;
    f->place = place;
    return value;
}

/* A bound left out is taken from the assumed shape, that of the actual argument. */
static bool find_shape(struct hc_fortran *f, struct variable *variable, const struct declaration *declaration,
                       const struct shape *assumed, struct shape *shape)
{
    *shape = SCALAR;
    for (const struct expression *e = declaration->dimensions; e; e = e->next) {
        const bool ranged = e->kind == EXPRESSION_RANGE;
        const struct expression *first = ranged ? e->range[0] : NULL, *last = ranged ? e->range[1] : e;
        int lower = 1, upper;
        if (shape->rank == MAX_RANK || shape->count == 0 ||
            (first && !hc_known_integer(f, evaluate_declared(f, variable->scope, declaration, first), &lower)))
            return false;
        if (!last && assumed && assumed->rank > shape->rank)
            upper = lower - 1 + (e->next ? assumed->extents[shape->rank] : assumed->count / shape->count);
        else if (!last || !hc_known_integer(f, evaluate_declared(f, variable->scope, declaration, last), &upper))
            return false;
        const int extent = MAX(upper - lower + 1, 0);
        if (extent > MAX_ELEMENTS / shape->count)
            return false;
        variable->lower[shape->rank] = lower;
        shape->extents[shape->rank++] = extent;
        shape->count *= extent;
    }
    return true;
}

static void give_cells(struct hc_fortran *f, struct variable *variable, struct shape shape)
{
    variable->shape = shape;
    variable->cells = variable->scope ? hc_scratch(f, shape.count, sizeof(struct cell))
                                      : hc_syntax_allocate(&f->syntax, (shape.count + 1) * sizeof(struct cell));
    hc_spend(f, shape.count);
    for (int i = 0; i < shape.count; i++)
        variable->cells[i] = (struct cell){HC_NO_NODE, variable};
}

static void initialise(struct hc_fortran *f, struct variable *variable, const struct declaration *declaration)
{
    struct value value = evaluate_declared(f, variable->scope, declaration, declaration->initial);
    if (variable->unsized && value.shape.rank == 1 && declaration->parameter && !declaration->dimensions->next) {
        variable->unsized = false;
        variable->lower[0] = 1;
        give_cells(f, variable, value.shape);
    }
    if (variable->unsized || variable->type == TYPE_RECORD ||
        (value.shape.rank && value.shape.count != variable->shape.count)) {
        variable->spoiled = hc_problem(f, "the initial value of %s does not fit its declared shape", variable->name);
        return;
    }
    if (declaration->type == TYPE_UNDECLARED && declaration->parameter)
        variable->type = value.type;
    for (int i = 0; i < variable->shape.count; i++)
        variable->cells[i].node =
            variable->type == TYPE_INTEGER ? hc_truncate(f, item_of(value, i)) : item_of(value, i);
    if (!variable->scope && !declaration->parameter)
        hc_offer_to_host(f, variable);
}

struct variable *hc_make_variable(struct hc_fortran *f, struct scope *scope, const char *name,
                                  const struct declaration *declaration, const struct shape *assumed)
{
    struct variable *variable =
        scope ? hc_scratch(f, 1, sizeof *variable) : hc_syntax_allocate(&f->syntax, sizeof *variable);
    const bool typed = declaration && declaration->type != TYPE_UNDECLARED;
    *variable = (struct variable){name, typed ? declaration->type : TYPE_REAL, scope, typed, .spoiled = HC_NO_NODE};
    give_cells(f, variable, SCALAR);
    if (declaration && declaration->parameter && !scope)
        g_hash_table_insert(f->parameters, (gpointer)declaration, variable);
    else
        g_hash_table_insert(scope ? scope->variables : f->globals, (gpointer)hc_syntax_key(&f->syntax, name), variable);

    struct shape shape;
    variable->unsized = declaration && declaration->dimensions;
    if (variable->unsized && variable->type != TYPE_RECORD && find_shape(f, variable, declaration, assumed, &shape)) {
        variable->unsized = false;
        give_cells(f, variable, shape);
    }
    if (declaration && declaration->initial)
        initialise(f, variable, declaration);
    return variable;
}

struct variable *hc_find_variable(struct hc_fortran *f, const char *key)
{
    const struct declaration *declaration = hc_find_declaration(f, key);
    struct scope *owner = NULL;
    for (struct scope *scope = f->scope; declaration && scope && !owner; scope = scope->host)
        if (scope->variables && scope->unit == declaration->unit)
            owner = scope;
    struct variable *variable = !owner && declaration && declaration->parameter
                                    ? g_hash_table_lookup(f->parameters, declaration)
                                    : g_hash_table_lookup(owner ? owner->variables : f->globals, key);
    return variable || !declaration ? variable : hc_make_variable(f, owner, declaration->name, declaration, NULL);
}

struct variable *hc_variable(struct hc_fortran *f, const struct expression *name)
{
    struct variable *variable = hc_find_variable(f, name->key);
    return variable ? variable : hc_make_variable(f, NULL, name->name, NULL, NULL);
}

struct variable *hc_part_of(struct hc_fortran *f, const struct variable *whole, const char *suffix,
                            const struct declaration *declaration)
{
    g_autofree char *name = g_strconcat(whole->name, suffix, NULL);
    g_autofree char *key = g_ascii_strdown(name, -1);
    hc_spend(f, (int)(strlen(name) / 4));
    struct variable *part = g_hash_table_lookup(whole->scope ? whole->scope->variables : f->globals, key);
    if (!part) {
        part =
            hc_make_variable(f, whole->scope, g_string_chunk_insert_const(f->syntax.strings, name), declaration, NULL);
        if (*suffix == '(')
            part->type = whole->type;
    }
    if (whole->spoiled != HC_NO_NODE)
        part->spoiled = whole->spoiled;
    return part;
}

hc_node hc_fortran_input(struct hc_fortran *f, const char *name)
{
    int index = hc_model_find_input(f->mechanism, name);
    if (index >= 0)
        return hc_leaf(f->graph, HC_OP_INPUT, index);
    const struct declaration *known =
        f->mechanism->ignore_case ? declared_in(f->built_in, hc_syntax_key(&f->syntax, name)) : NULL;
    index = hc_model_add_input(f->mechanism, known ? known->name : name, f->place);
    if (known && known->initial)
        hc_input_at(f->mechanism, index)->value = evaluate_declared(f, NULL, known, known->initial).node;
    return hc_leaf(f->graph, HC_OP_INPUT, index);
}

/* A bare species' name is its concentration, as in CBM-Z. But MCM and GEOS-Chem have host variables such as H2O that
 * are distinct from the variable species of the same name. */
static int species_meant(const struct hc_fortran *f, const struct variable *variable)
{
    const int index = hc_model_find_species(f->mechanism, variable->name);
    if (index < 0 || hc_species_at(f->mechanism, index)->fixed)
        return index;
    g_autofree char *key = g_ascii_strdown(variable->name, -1);
    const bool of_the_host = variable->declared || declared_in(f->built_in, key);
    return hc_species_at(f->mechanism, index)->used && !of_the_host ? index : -1;
}

static char *cell_name(const struct cell *cell)
{
    const struct variable *variable = cell->variable;
    GString *name = g_string_new(variable->name);
    for (int axis = 0, offset = (int)(cell - variable->cells); axis < variable->shape.rank; axis++) {
        g_string_append_printf(name, "%c%d", axis ? ',' : '(',
                               variable->lower[axis] + offset % variable->shape.extents[axis]);
        offset /= variable->shape.extents[axis];
    }
    g_string_append(name, variable->shape.rank ? ")" : "");
    return g_string_free(name, FALSE);
}

hc_node hc_read_concentration(const struct hc_fortran *f, hc_node leaf)
{
    const struct hc_expression *e = hc_graph_at(f->graph, leaf);
    const struct hc_species *species = e->op == HC_OP_SPECIES ? hc_species_at(f->mechanism, e->index) : NULL;
    return species && !species->fixed && f->running == RUNNING_ONCE ? species->value : leaf;
}

hc_node hc_read_cell(struct hc_fortran *f, const struct cell *cell)
{
    const struct variable *variable = cell->variable;
    if (variable->spoiled != HC_NO_NODE)
        return variable->spoiled;
    if (cell->node != HC_NO_NODE)
        return cell->node;
    g_autofree char *name = cell_name(cell);
    if (variable->scope)
        return hc_problem(f, "%s is read before anything assigns it", name);
    if (variable->type > TYPE_LOGICAL)
        return hc_problem(f, "%s is not a real, integer or logical value", name);
    if (g_ascii_strcasecmp(name, "time") == 0)
        return hc_leaf(f->graph, HC_OP_TIME, 0);
    const int species = variable->shape.rank ? -1 : species_meant(f, variable);
    return species >= 0 ? hc_read_concentration(f, hc_leaf(f->graph, HC_OP_SPECIES, species))
                        : hc_fortran_input(f, name);
}

void hc_write_cell(struct hc_fortran *f, struct cell *cell, hc_node node)
{
    const struct journal_entry before = {cell, cell->node};
    if (f->branches)
        g_array_append_val(f->journal, before);
    cell->node = node;
}

void hc_offer_to_host(struct hc_fortran *f, struct variable *variable)
{
    for (int i = 0; variable->type == TYPE_REAL && i < variable->shape.count; i++) {
        struct cell *cell = &variable->cells[i];
        const hc_node value = cell->node;
        if (value == HC_NO_NODE)
            continue;
        g_autofree char *name = cell_name(cell);
        const bool known = hc_model_find_input(f->mechanism, name) >= 0;
        const hc_node leaf = hc_fortran_input(f, name);
        struct hc_input *input = hc_input_at(f->mechanism, hc_graph_at(f->graph, leaf)->index);
        if (known && (value == leaf || input->problem || hc_find_read(f, value, leaf) == leaf))
            continue;
        input->value = value;
        cell->node = leaf;
    }
}
