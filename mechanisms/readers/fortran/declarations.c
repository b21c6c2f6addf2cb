/* Parses the statements that specify: types, shapes, initial values and generic names. */
#include "mechanisms/readers/fortran/syntax.h"

enum type hc_parse_type(struct parser *parser)
{
    enum type type;
    if (hc_parser_accept(parser, "real") || hc_parser_accept(parser, "kpp_real") ||
        hc_parser_accept_pair(parser, "double", "precision"))
        type = TYPE_REAL;
    else if (hc_parser_accept(parser, "integer"))
        type = TYPE_INTEGER;
    else if (hc_parser_accept(parser, "logical"))
        type = TYPE_LOGICAL;
    else if (hc_parser_accept(parser, "character"))
        type = TYPE_STRING;
    else if (hc_parser_accept(parser, "complex"))
        type = TYPE_UNSUPPORTED;
    else if (g_str_equal(parser->at[1].key, "(") &&
             (hc_parser_accept(parser, "type") || hc_parser_accept(parser, "class")))
        type = TYPE_RECORD;
    else
        return TYPE_UNDECLARED;
    if (hc_parser_accept(parser, "*") && parser->at->kind == TOKEN_LITERAL)
        parser->at++;
    else
        parser->at = hc_skip_parentheses(parser->at);
    return type;
}

struct declaration *hc_declare(struct parser *parser, GHashTable *declarations, const struct expression *name)
{
    struct declaration *declaration = g_hash_table_lookup(declarations, name->key);
    if (!declaration) {
        declaration = hc_syntax_allocate(parser->syntax, sizeof *declaration);
        *declaration = (struct declaration){name->name, name->key, parser->place, .unit = parser->unit};
        g_hash_table_insert(declarations, (gpointer)name->key, declaration);
    }
    return declaration;
}

static void skip_to_comma(struct parser *parser)
{
    parser->problem = NULL;
    while (parser->at->kind != TOKEN_END && !hc_parser_sees(parser, ","))
        parser->at = MAX(hc_skip_parentheses(parser->at), parser->at + 1);
}

static struct expression *parse_initial(struct parser *parser)
{
    const struct token *start = parser->at;
    struct expression *initial = hc_parse_expression(parser);
    if (!hc_parser_sees(parser, ",") && !hc_parser_sees(parser, ")"))
        hc_parser_expect_end(parser);
    if (parser->problem) {
        initial = hc_broken_expression(parser, parser->problem);
        parser->at = start;
        skip_to_comma(parser);
    }
    return initial;
}

/* name [(dimensions)] [= initial], ... */
static void parse_entities(struct parser *parser, GHashTable *declarations, struct declaration shared)
{
    hc_parser_accept(parser, "::");
    do {
        if (parser->at->kind != TOKEN_NAME)
            return;
        struct declaration *declaration = hc_declare(parser, declarations, hc_parse_name(parser));
        if (shared.type != TYPE_UNDECLARED)
            declaration->type = shared.type;
        declaration->parameter |= shared.parameter;
        declaration->optional |= shared.optional;
        if (hc_parser_sees(parser, "("))
            declaration->dimensions = hc_parse_arguments(parser);
        else if (shared.dimensions)
            declaration->dimensions = shared.dimensions;
        if (hc_parser_accept(parser, "*")) /* a length */
            parser->at = MAX(hc_skip_parentheses(parser->at), parser->at + (parser->at->kind == TOKEN_LITERAL));
        if (hc_parser_accept(parser, "=")) {
            declaration->initial = parse_initial(parser);
            declaration->place = parser->place;
        }
        skip_to_comma(parser);
    } while (hc_parser_accept(parser, ","));
}

static bool parse_declaration(struct parser *parser, GHashTable *declarations)
{
    struct declaration shared = {.type = hc_parse_type(parser)};
    if (shared.type == TYPE_UNDECLARED)
        return false;
    while (hc_parser_accept(parser, ",")) {
        const char *attribute = hc_parse_name(parser)->key;
        shared.parameter |= g_str_equal(attribute, "parameter");
        shared.optional |= g_str_equal(attribute, "optional");
        if (g_str_equal(attribute, "dimension"))
            shared.dimensions = hc_parse_arguments(parser);
        parser->at = hc_skip_parentheses(parser->at);
    }
    parse_entities(parser, declarations, shared);
    return true;
}

/* A signed constant, which a full expression would run on into the closing slash. */
static struct expression *parse_datum(struct parser *parser)
{
    const bool negative = hc_parser_accept(parser, "-");
    hc_parser_accept(parser, "+");
    struct expression *datum;
    if (parser->at->kind == TOKEN_LITERAL) {
        datum = hc_new_expression(parser, EXPRESSION_LITERAL);
        datum->type = parser->at->type;
        datum->number = parser->at++->number;
    } else {
        datum = hc_parse_name(parser);
    }
    if (!negative)
        return datum;
    struct expression *negated = hc_new_expression(parser, EXPRESSION_NEGATE);
    negated->operands = datum;
    return negated;
}

/* / value, count*value, ... / */
static struct expression *parse_data_values(struct parser *parser)
{
    struct expression *values = hc_new_expression(parser, EXPRESSION_ARRAY), **last = &values->operands;
    hc_parser_expect(parser, "/");
    do {
        *last = parse_datum(parser);
        if (hc_parser_accept(parser, "*")) {
            struct expression *repeat = hc_new_expression(parser, EXPRESSION_REPEAT);
            repeat->range[1] = *last;
            repeat->operands = parse_datum(parser);
            *last = repeat;
        }
        last = &(*last)->next;
    } while (hc_parser_accept(parser, ","));
    hc_parser_expect(parser, "/");
    return values;
}

/* DATA for one whole variable, or for as many scalars as there are values. Any other form spoils what it names. */
static void parse_data_group(struct parser *parser)
{
    g_autoptr(GPtrArray) targets = g_ptr_array_new();
    bool whole = true;
    while (parser->at->kind != TOKEN_END && !hc_parser_sees(parser, "/")) {
        whole &= parser->at->kind == TOKEN_NAME || hc_parser_sees(parser, ",");
        if (parser->at->kind != TOKEN_NAME) {
            parser->at++;
            continue;
        }
        const struct expression *name = hc_parse_name(parser);
        if (whole || hc_parser_sees(parser, "("))
            g_ptr_array_add(targets, hc_declare(parser, parser->unit->declarations, name));
    }
    struct expression *values = parse_data_values(parser), *value = values->operands;
    guint count = 0;
    for (const struct expression *e = value; e; e = e->next, count++)
        whole &= targets->len == 1 || e->kind != EXPRESSION_REPEAT;
    whole &= !parser->problem && (targets->len == 1 || targets->len == count);
    for (guint i = 0; i < targets->len; i++) {
        struct declaration *target = targets->pdata[i];
        target->place = parser->place;
        if (whole && value) {
            target->initial = targets->len == 1 ? values : value;
            value = value->next;
        } else if (!target->parameter) {
            target->initial = hc_broken_expression(parser, "DATA is supported only for whole variables");
        }
    }
}

static void parse_derived_type(struct parser *parser)
{
    for (hc_parser_next_line(parser); parser->at && !hc_parser_accept_pair(parser, "end", "type");
         hc_parser_next_line(parser))
        parse_declaration(parser, parser->syntax->components);
}

static void parse_interface(struct parser *parser)
{
    GPtrArray *specifics = g_ptr_array_new();
    g_hash_table_insert(parser->unit->generics, (gpointer)parser->at->key, specifics);
    for (hc_parser_next_line(parser); parser->at && !hc_parser_accept_pair(parser, "end", "interface");
         hc_parser_next_line(parser))
        if (hc_parser_accept_pair(parser, "module", "procedure") || hc_parser_accept(parser, "procedure"))
            for (; parser->at->kind != TOKEN_END; parser->at++)
                if (parser->at->kind == TOKEN_NAME)
                    g_ptr_array_add(specifics, (gpointer)parser->at->key);
}

static bool parse_any_specification(struct parser *parser)
{
    static const char *const idle[] = {"use",     "implicit", "intrinsic", "external",    "save",     "public",
                                       "private", "common",   "intent",    "allocatable", "namelist", "target",
                                       "pointer", "import",   "format",    "protected",   "volatile", NULL};
    GHashTable *declarations = parser->unit->declarations;
    if (g_strv_contains(idle, parser->at->key) || parse_declaration(parser, declarations))
        return true;
    if (hc_parser_accept(parser, "parameter") && hc_parser_accept(parser, "("))
        parse_entities(parser, declarations, (struct declaration){.parameter = true});
    else if (hc_parser_accept(parser, "dimension"))
        parse_entities(parser, declarations, (struct declaration){0});
    else if (hc_parser_accept(parser, "optional"))
        parse_entities(parser, declarations, (struct declaration){.optional = true});
    else if (hc_parser_accept(parser, "data"))
        while (!parser->problem && parser->at->kind != TOKEN_END)
            parse_data_group(parser);
    else if (!g_str_equal(parser->at[1].key, "is") && hc_parser_accept(parser, "type"))
        parse_derived_type(parser);
    else if (hc_parser_accept(parser, "interface") || hc_parser_accept_pair(parser, "abstract", "interface"))
        parse_interface(parser);
    else
        return false;
    return true;
}

bool hc_parse_specification(struct parser *parser)
{
    const struct token *start = parser->at;
    if (hc_sees_assignment(parser))
        return false;
    if (!parse_any_specification(parser)) {
        parser->at = start;
        return false;
    }
    hc_parser_next_line(parser);
    return true;
}
