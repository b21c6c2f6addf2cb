/* A mechanism's Fortran from end to end: its blocks are gathered and run, and then each rate is evaluated. */
#include "mechanisms/readers/fortran/machine.h"

extern const char hc_text_laws_f90[];

static void free_fortran(struct hc_fortran *f)
{
    hc_syntax_clear(&f->syntax);
    for (int role = 0; role < HC_CODE_ROLES; role++)
        g_array_unref(f->lines[role]);
    g_hash_table_unref(f->foreign_functions);
    g_hash_table_unref(f->parameters);
    g_hash_table_unref(f->globals);
    g_ptr_array_unref(f->scratch);
    g_array_unref(f->journal);
    g_free(f);
}

static void begin(struct hc_fortran *f, const struct unit *unit, struct hc_place place)
{
    hc_start_run(f);
    hc_open_scope(f, f->scope, unit);
    f->place = place;
}

static bool end(struct hc_fortran *f, GError **error)
{
    f->place = HC_NOWHERE;
    if (!f->error)
        return true;
    g_propagate_error(error, g_steal_pointer(&f->error));
    return false;
}

/* Running never changes a parsed unit, so all mechanisms share this one. */
static gpointer parse_built_in(G_GNUC_UNUSED gpointer unused)
{
    static struct syntax syntax;
    g_autoptr(GArray) lines = g_array_new(FALSE, FALSE, sizeof(struct line));
    hc_syntax_init(&syntax, NULL);
    hc_split_lines(&syntax, hc_text_laws_f90, HC_NOWHERE, false, lines, NULL);
    return hc_parse_units(&syntax, lines, true);
}

struct hc_fortran *hc_fortran_of(struct hc_mechanism *mechanism)
{
    static GOnce once = G_ONCE_INIT;
    if (mechanism->fortran)
        return mechanism->fortran;
    struct hc_fortran *f = mechanism->fortran = g_new(struct hc_fortran, 1);
    mechanism->free_fortran = free_fortran;
    *f = (struct hc_fortran){.mechanism = mechanism,
                             .graph = mechanism->graph,
                             .built_in = g_once(&once, parse_built_in, NULL),
                             .foreign_functions = g_hash_table_new(g_str_hash, g_str_equal),
                             .parameters = g_hash_table_new(NULL, NULL),
                             .globals = g_hash_table_new(g_str_hash, g_str_equal),
                             .scratch = g_ptr_array_new_with_free_func(g_free),
                             .journal = g_array_new(FALSE, FALSE, sizeof(struct journal_entry)),
                             .zero = hc_constant(mechanism->graph, 0),
                             .one = hc_constant(mechanism->graph, 1)};
    hc_syntax_init(&f->syntax, mechanism);
    for (int role = 0; role < HC_CODE_ROLES; role++)
        f->lines[role] = g_array_new(FALSE, FALSE, sizeof(struct line));
    f->scope = hc_syntax_allocate(&f->syntax, sizeof *f->scope);
    begin(f, f->syntax.everywhere, HC_NOWHERE);
    return f;
}

/* C or Matlab with its comments, and Matlab's "global" lines, made blank. */
static char *without_comments(const char *text, enum hc_code_language language)
{
    char *code = g_strdup(text);
    for (char *c = code; *c;) {
        const bool to_line_end =
            language == HC_C ? strncmp(c, "//", 2) == 0 : *c == '%' || strncmp(c, "global ", 7) == 0;
        const char *stop = to_line_end ? strchrnul(c, '\n') : c;
        if (language == HC_C && strncmp(c, "/*", 2) == 0) {
            const char *closer = strstr(c + 2, "*/");
            stop = closer ? closer + 2 : c + strlen(c);
        }
        if (stop == c)
            c++;
        for (; c < stop; c++)
            *c = *c == '\n' ? '\n' : ' ';
    }
    return code;
}

/* They cannot be run, but a built-in law of the same name must not silently stand in for one. */
static void note_foreign_functions(struct hc_fortran *f, const char *code)
{
    g_autoptr(GRegex) heading =
        g_regex_new("\\b(?:double|float|KPP_REAL|function(?:[^=\\n]*=)?)\\s*(\\w+)\\s*\\(", G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(heading, code, 0, &match); g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_autofree char *name = g_match_info_fetch(match, 1);
        g_hash_table_add(f->foreign_functions, (gpointer)hc_syntax_key(&f->syntax, name));
    }
}

bool hc_fortran_add(struct hc_fortran *f, enum hc_code_role role, enum hc_code_language language, const char *text,
                    struct hc_place place, GError **error)
{
    const bool foreign = language >= HC_C;
    f->foreign |= foreign;
    f->no_integers |= language == HC_MATLAB;
    g_autofree char *code = foreign ? without_comments(text, language) : NULL;
    if (foreign && role == HC_CODE_DEFINITIONS) {
        note_foreign_functions(f, code);
        return true;
    }
    return hc_split_lines(&f->syntax, foreign ? code : text, place, language == HC_FIXED_FORM, f->lines[role], error);
}

/* Control flow in C or Matlab would be misread as Fortran, so any at all makes the block's results unknown. */
static bool can_run(struct hc_fortran *f, const struct statement *block)
{
    for (const struct statement *s = block; s && f->foreign; s = s->next)
        if (s->kind != STATEMENT_ASSIGN) {
            hc_move_to(f, s->place);
            hc_spoil(f, block, hc_problem(f, "of C and Matlab code, only plain assignments are supported"));
            return false;
        }
    return true;
}

static bool assigned_later(GHashTable *last_assignments, const struct statement *s)
{
    return g_hash_table_lookup(last_assignments, s->target->key) != s;
}

/* Each variable becomes an input at its last assignment, so that what is computed from it follows a host's value. */
static void run_once(struct hc_fortran *f, const struct statement *block)
{
    g_autoptr(GHashTable) last_assignments = g_hash_table_new(g_str_hash, g_str_equal);
    for (const struct statement *s = block; s; s = s->next)
        if (s->kind == STATEMENT_ASSIGN)
            g_hash_table_insert(last_assignments, (gpointer)s->target->key, (gpointer)s);
    for (bool reached = true; block && reached; block = block->next) {
        reached = hc_execute_one(f, block);
        if (block->kind == STATEMENT_ASSIGN && !assigned_later(last_assignments, block) &&
            !g_str_equal(block->target->key, "time") && !g_str_equal(block->target->key, "sun"))
            hc_offer_to_host(f, hc_variable(f, block->target));
    }
    hc_execute(f, block);
    g_hash_table_remove(f->globals, "time"); /* the clock and the sun move on, whatever they start from */
    g_hash_table_remove(f->globals, "sun");
    g_autoptr(GList) keys = g_list_sort(g_hash_table_get_keys(f->globals), (GCompareFunc)strcmp);
    for (const GList *key = keys; key; key = key->next)
        if (!g_str_equal(key->data, "cfactor"))
            hc_offer_to_host(f, g_hash_table_lookup(f->globals, key->data));
}

/* A node's value with every input at its default; NaN if one has none. */
static double default_value(const struct hc_fortran *f, hc_node root)
{
    g_autofree hc_node *folded = g_new(hc_node, root + 1);
    struct hc_graph *numbers = hc_graph_new();
    double value;
    for (hc_node node = 0; node <= root; node++) {
        const struct hc_expression *e = hc_graph_at(f->graph, node);
        const hc_node stand_in = e->op == HC_OP_INPUT ? hc_input_at(f->mechanism, e->index)->value : HC_NO_NODE;
        hc_node operands[3] = {0};
        for (int i = 0; i < hc_op_arity(e->op); i++)
            operands[i] = folded[e->operands[i]];
        if (hc_op_arity(e->op))
            folded[node] = hc_operation(numbers, e->op, operands);
        else if (stand_in != HC_NO_NODE && hc_graph_is_constant(f->graph, stand_in, &value))
            folded[node] = hc_constant(numbers, value);
        else if (stand_in != HC_NO_NODE && stand_in < node)
            folded[node] = folded[stand_in];
        else
            folded[node] = e->op == HC_OP_CONSTANT ? hc_constant(numbers, e->value) : hc_leaf(numbers, HC_OP_TIME, 0);
    }
    value = NAN;
    hc_graph_is_constant(numbers, folded[root], &value);
    hc_graph_free(numbers);
    return value;
}

static void find_start_time(struct hc_fortran *f)
{
    const struct variable *start = g_hash_table_lookup(f->globals, "tstart");
    if (!start || start->shape.rank || start->cells->node == HC_NO_NODE)
        return;
    const double time = default_value(f, start->cells->node);
    if (isfinite(time))
        f->mechanism->start_time = time;
    else
        hc_warn(f, "TSTART is not known at load, so the clock starts at 0 unless a start is given");
}

/* Hosts set TEMP and SUN as a matter of course, and would not notice that the code overrules them. */
static void warn_if_overruled(struct hc_fortran *f, const char *name)
{
    const struct variable *variable = g_hash_table_lookup(f->globals, hc_syntax_key(&f->syntax, name));
    if (!variable || variable->shape.rank || variable->cells->node == HC_NO_NODE)
        return;
    f->place = HC_NOWHERE;
    if (hc_find_read(f, variable->cells->node, hc_fortran_input(f, name)) == HC_NO_NODE)
        hc_warn(f, "the inline code sets %s before every rate, so a value given for it has no effect", name);
}

bool hc_fortran_run(struct hc_fortran *f, double cfactor, GError **error)
{
    const struct unit *units[HC_CODE_ROLES];
    for (int role = 0; role < HC_CODE_ROLES; role++)
        units[role] = hc_parse_units(&f->syntax, f->lines[role], false);
    hc_make_variable(f, NULL, "CFACTOR", NULL, NULL)->cells->node = hc_constant(f->graph, cfactor);

    f->running = RUNNING_ONCE;
    begin(f, units[HC_CODE_ONCE], HC_NOWHERE);
    if (can_run(f, f->scope->unit->body))
        run_once(f, f->scope->unit->body);
    find_start_time(f);

    f->running = RUNNING_EACH_TIME;
    begin(f, units[HC_CODE_EACH_TIME], HC_NOWHERE);
    if (can_run(f, f->scope->unit->body))
        hc_execute(f, f->scope->unit->body);
    warn_if_overruled(f, "TEMP");
    warn_if_overruled(f, "SUN");
    return end(f, error);
}

static bool evaluate_text(struct hc_fortran *f, const char *text, struct hc_place place, hc_node *node, GError **error)
{
    g_autoptr(GArray) lines = g_array_new(FALSE, FALSE, sizeof(struct line));
    g_autoptr(GArray) tokens = g_array_new(FALSE, FALSE, sizeof(struct token));
    const struct line line = {place, text};
    g_array_append_val(lines, line);
    struct parser parser = {.tokens = tokens};
    const guint kept = f->syntax.memory->len;
    hc_parser_start(&parser, &f->syntax, lines);
    const struct expression *expression = hc_parse_expression(&parser);
    hc_parser_expect_end(&parser);
    const guint parsed = f->syntax.memory->len - kept;

    begin(f, f->syntax.everywhere, place);
    if (parser.problem)
        hc_refuse(&f->error, place, "%s%s", f->running == RUNNING_RATE ? "in the rate: " : "", parser.problem);
    else
        *node = hc_evaluate_scalar(f, expression);
    g_ptr_array_remove_range(f->syntax.memory, kept, parsed);
    return end(f, error);
}

bool hc_fortran_rate(struct hc_fortran *f, const char *text, struct hc_place place, hc_node *rate, GError **error)
{
    f->running = RUNNING_RATE;
    return evaluate_text(f, text, place, rate, error);
}

bool hc_fortran_definition(struct hc_fortran *f, const char *text, hc_node *value, GError **error)
{
    f->running = RUNNING_DEFINITION;
    if (!evaluate_text(f, text, HC_NOWHERE, value, error))
        return false;
    const hc_node problem = hc_find_read(f, *value, HC_NO_NODE);
    const struct hc_input *input =
        problem == HC_NO_NODE ? NULL : hc_input_at(f->mechanism, hc_graph_at(f->graph, problem)->index);
    return end(f, error) && (!input || hc_refuse(error, input->place, "%s", input->problem));
}
