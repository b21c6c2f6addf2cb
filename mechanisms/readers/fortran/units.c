/* Parses modules, functions and subroutines. */
#include "mechanisms/readers/fortran/syntax.h"

/* What stands before a procedure's name. */
struct heading {
    enum type type;
    bool elemental, function;
};

static bool accept_heading(struct parser *parser, struct heading *heading)
{
    static const char *const prefixes[] = {"pure", "impure", "elemental", "recursive", NULL};
    const struct token *start = parser->at;
    *heading = (struct heading){0};
    for (const struct token *before = NULL; before != parser->at;) {
        before = parser->at;
        heading->elemental |= hc_parser_sees(parser, "elemental");
        if (g_strv_contains(prefixes, parser->at->key))
            parser->at++;
        else if (heading->type == TYPE_UNDECLARED)
            heading->type = hc_parse_type(parser);
    }
    heading->function = hc_parser_accept(parser, "function");
    if ((heading->function || hc_parser_accept(parser, "subroutine")) && parser->at->kind == TOKEN_NAME)
        return true;
    parser->at = start;
    return false;
}

static bool accept_module(struct parser *parser)
{
    return parser->at[1].kind == TOKEN_NAME && parser->at[2].kind == TOKEN_END &&
           (hc_parser_accept(parser, "module") || hc_parser_accept(parser, "program"));
}

static bool accept_end(struct parser *parser)
{
    return hc_parser_accept_pair(parser, "end", "function") || hc_parser_accept_pair(parser, "end", "subroutine") ||
           hc_parser_accept_pair(parser, "end", "module") || hc_parser_accept_pair(parser, "end", "program") ||
           (parser->at[1].kind == TOKEN_END && hc_parser_accept(parser, "end"));
}

bool hc_sees_unit_boundary(struct parser *parser)
{
    const struct token *start = parser->at;
    struct heading heading;
    const bool found = !hc_sees_assignment(parser) && (hc_parser_sees(parser, "contains") || accept_end(parser) ||
                                                       accept_module(parser) || accept_heading(parser, &heading));
    parser->at = start;
    return found;
}

/* Of two definitions the first stands, so a mechanism's own comes before one from --rate-laws. */
static void keep_first(GHashTable *table, const char *key, void *value)
{
    if (!g_hash_table_contains(table, key))
        g_hash_table_insert(table, (gpointer)key, value);
}

/* Modules share one space of names, whatever USE statements say. */
static void share(struct syntax *syntax, const struct unit *module)
{
    GHashTableIter iterator;
    gpointer key, value;
    for (g_hash_table_iter_init(&iterator, module->declarations); g_hash_table_iter_next(&iterator, &key, &value);) {
        const struct declaration *known = g_hash_table_lookup(syntax->everywhere->declarations, key), *added = value;
        if (!known || (added->initial && !known->initial))
            g_hash_table_insert(syntax->everywhere->declarations, key, value);
    }
    for (g_hash_table_iter_init(&iterator, module->procedures); g_hash_table_iter_next(&iterator, &key, &value);)
        keep_first(syntax->everywhere->procedures, key, value);
    for (g_hash_table_iter_init(&iterator, module->generics); g_hash_table_iter_next(&iterator, &key, &value);)
        g_hash_table_insert(syntax->everywhere->generics, key, g_ptr_array_ref(value));
}

static void parse_signature(struct parser *parser, struct heading heading)
{
    struct unit *unit = parser->unit;
    struct expression *name = hc_parse_name(parser);
    unit->kind = heading.function ? UNIT_FUNCTION : UNIT_SUBROUTINE;
    unit->name = name->name;
    unit->elemental = heading.elemental;
    keep_first(unit->parent->procedures, name->key, unit);
    if (hc_parser_accept(parser, "("))
        for (struct expression **last = &unit->dummies; parser->at->kind == TOKEN_NAME; last = &(*last)->next) {
            *last = hc_parse_name(parser);
            hc_declare(parser, unit->declarations, *last);
            hc_parser_accept(parser, ",");
        }
    hc_parser_accept(parser, ")");
    if (heading.function) {
        const bool named = hc_parser_accept(parser, "result") && hc_parser_accept(parser, "(");
        unit->result = named ? hc_parse_name(parser) : name;
        hc_declare(parser, unit->declarations, unit->result)->type = heading.type;
    }
}

/* Parses from a unit's first line to its END. A procedure whose END is missing stops where the next unit starts. */
static bool parse_unit(struct parser *parser, int depth)
{
    struct unit *outer = parser->unit;
    struct heading heading;
    const bool is_module = depth == 0 && accept_module(parser);
    if (!is_module && (depth == MAX_NESTING || !accept_heading(parser, &heading)))
        return false;
    struct unit *unit = parser->unit = hc_syntax_new_unit(parser->syntax, outer);
    unit->place = parser->place;
    if (!is_module)
        parse_signature(parser, heading);
    hc_parser_next_line(parser);
    unit->body = hc_parse_body(parser);
    if (parser->at && hc_parser_accept(parser, "contains"))
        do
            for (hc_parser_next_line(parser); parser->at && parse_unit(parser, depth + 1);)
                continue;
        while (parser->at && !hc_sees_unit_boundary(parser));
    if (parser->at && accept_end(parser))
        hc_parser_next_line(parser);
    if (is_module)
        share(parser->syntax, unit);
    parser->unit = outer;
    return true;
}

struct unit *hc_parse_units(struct syntax *syntax, const GArray *lines, bool built_in)
{
    g_autoptr(GArray) tokens = g_array_new(FALSE, FALSE, sizeof(struct token));
    struct unit *outermost = hc_syntax_new_unit(syntax, NULL);
    outermost->built_in = built_in;
    struct parser parser = {.tokens = tokens, .unit = outermost};
    hc_parser_start(&parser, syntax, lines);
    for (struct statement **last = &outermost->body; parser.at;) {
        for (*last = hc_parse_body(&parser); *last;)
            last = &(*last)->next;
        if (parser.at && !parse_unit(&parser, 0))
            hc_parser_next_line(&parser);
    }
    if (!built_in)
        share(syntax, outermost);
    return outermost;
}
