/* Parses the statements that execute. */
#include "mechanisms/readers/fortran/syntax.h"

static struct statement *parse_block(struct parser *parser, int closing_label);

static struct statement *new_statement(struct parser *parser, enum statement_kind kind)
{
    struct statement *statement = hc_syntax_allocate(parser->syntax, sizeof *statement);
    statement->kind = kind;
    statement->place = parser->place;
    return statement;
}

static void note_disorder(struct parser *parser, struct hc_place place, const char *problem)
{
    if (!parser->disorder) {
        parser->disorder = problem;
        parser->disorder_place = place;
    }
}

static bool starts_assignment(const struct token *token)
{
    while (token->kind == TOKEN_NAME) {
        token = hc_skip_parentheses(token + 1);
        if (!g_str_equal(token->key, "%"))
            return g_str_equal(token->key, "=");
        token++;
    }
    return false;
}

bool hc_sees_assignment(const struct parser *parser)
{
    return starts_assignment(parser->at);
}

/* The expression, or in its place the problem that it had. */
static struct expression *checked(struct parser *parser, struct expression *expression)
{
    return parser->problem ? hc_broken_expression(parser, parser->problem) : expression;
}

static struct expression *parse_condition(struct parser *parser)
{
    const struct token *end = hc_skip_parentheses(parser->at);
    hc_parser_expect(parser, "(");
    struct expression *condition = hc_parse_expression(parser);
    hc_parser_expect(parser, ")");
    condition = checked(parser, condition);
    parser->problem = NULL;
    parser->at = end;
    return condition;
}

/* The rest of the line as a statement outside the subset, which may assign any name in it, or if it is known to
 * hold an assignment, only the first. */
static struct statement *parse_opaque(struct parser *parser, const char *problem, bool first_only)
{
    struct statement *opaque = new_statement(parser, STATEMENT_OPAQUE), **last = &opaque->body;
    opaque->problem = problem;
    parser->problem = NULL;
    while (parser->at->kind != TOKEN_END && !(first_only && opaque->body)) {
        if (parser->at->kind != TOKEN_NAME) {
            parser->at++;
            continue;
        }
        *last = new_statement(parser, STATEMENT_ASSIGN);
        (*last)->target = hc_parse_name(parser);
        (*last)->target->has_arguments = hc_parser_sees(parser, "(");
        last = &(*last)->next;
    }
    return opaque;
}

static const char *unsupported(struct parser *parser)
{
    return hc_syntax_printf(parser->syntax, "a statement that starts with '%s' is not supported", parser->at->text);
}

static struct statement *parse_assignment(struct parser *parser)
{
    const struct token *start = parser->at;
    struct statement *statement = new_statement(parser, STATEMENT_ASSIGN);
    statement->target = hc_parse_reference(parser);
    hc_parser_expect(parser, "=");
    if (parser->problem) {
        parser->at = start;
        return parse_opaque(parser, parser->problem, true);
    }
    statement->value = hc_parse_expression(parser);
    hc_parser_expect_end(parser);
    statement->value = checked(parser, statement->value);
    return statement;
}

static struct statement *parse_call(struct parser *parser)
{
    const struct token *start = parser->at;
    struct statement *statement = new_statement(parser, STATEMENT_CALL);
    statement->value = hc_parse_reference(parser);
    hc_parser_expect_end(parser);
    if (!parser->problem)
        return statement;
    parser->at = start;
    return parse_opaque(parser, parser->problem, false);
}

/* A statement that holds no others; NULL if it changes no value. */
static struct statement *parse_simple(struct parser *parser)
{
    static const char *const idle[] = {"continue", "print", "write", "open", "close", "flush", "rewind", NULL};
    static const char *const jumps[] = {"goto", "go", "exit", "cycle", "return", "entry", "equivalence", NULL};
    const bool alone = parser->at[1].kind == TOKEN_END;
    if (hc_sees_assignment(parser))
        return parse_assignment(parser);
    if (g_strv_contains(idle, parser->at->key))
        return NULL;
    if (hc_parser_accept(parser, "call"))
        return parse_call(parser);
    if (hc_parser_accept(parser, "stop") || hc_parser_accept_pair(parser, "error", "stop"))
        return new_statement(parser, STATEMENT_STOP);
    if (alone && hc_parser_accept(parser, "return"))
        return new_statement(parser, STATEMENT_RETURN);
    if (alone && hc_parser_accept(parser, "exit"))
        return new_statement(parser, STATEMENT_EXIT);
    if (alone && hc_parser_accept(parser, "cycle"))
        return new_statement(parser, STATEMENT_CYCLE);
    const char *problem = unsupported(parser);
    if (g_strv_contains(jumps, parser->at->key) || parser->at->type == TYPE_INTEGER) {
        struct statement *jump = new_statement(parser, STATEMENT_JUMP);
        jump->problem = problem;
        return jump;
    }
    const struct token *masked = parser->at->kind == TOKEN_END ? parser->at : hc_skip_parentheses(parser->at + 1);
    if (starts_assignment(masked)) /* WHERE and FORALL */
        parser->at = masked;
    return parse_opaque(parser, problem, parser->at == masked);
}

static struct statement *parse_inner_block(struct parser *parser, int closing_label)
{
    hc_parser_next_line(parser);
    return parse_block(parser, closing_label);
}

static void close_construct(struct parser *parser, const char *word, struct hc_place opened)
{
    if (parser->at && hc_parser_accept_pair(parser, "end", word))
        hc_parser_next_line(parser);
    else
        note_disorder(parser, opened, hc_syntax_printf(parser->syntax, "this '%s' has no 'end %s'", word, word));
}

static struct statement *parse_if(struct parser *parser)
{
    struct statement *first = new_statement(parser, STATEMENT_IF), *last = first;
    first->value = parse_condition(parser);
    if (!hc_parser_sees(parser, "then") || parser->at[1].kind != TOKEN_END) {
        first->body = parse_simple(parser);
        hc_parser_next_line(parser);
        return first;
    }
    first->body = parse_inner_block(parser, 0);
    while (parser->at && hc_parser_accept_pair(parser, "else", "if")) {
        last = last->otherwise = new_statement(parser, STATEMENT_IF);
        last->value = parse_condition(parser);
        last->body = parse_inner_block(parser, 0);
    }
    if (parser->at && hc_parser_accept(parser, "else"))
        last->otherwise = parse_inner_block(parser, 0);
    close_construct(parser, "if", first->place);
    return first;
}

static struct statement *parse_do(struct parser *parser)
{
    struct statement *loop = new_statement(parser, STATEMENT_DO);
    const int label = parser->at->type == TYPE_INTEGER && parser->at->number < 1e6 ? (int)parser->at++->number : 0;
    hc_parser_accept(parser, ",");
    if (!hc_sees_assignment(parser) && hc_parser_accept(parser, "while"))
        loop->value = parse_condition(parser);
    else if (parser->at->kind != TOKEN_END)
        loop->target = hc_parse_loop_range(parser);
    hc_parser_expect_end(parser);
    if (parser->problem) {
        loop->kind = STATEMENT_OPAQUE;
        loop->problem = parser->problem;
    }
    loop->body = parse_inner_block(parser, label);
    if (!label || parser->closed_label != label)
        close_construct(parser, "do", loop->place);
    return loop;
}

/* (left) joiner (right). The parentheses let one expression serve in several chains. */
static struct expression *join(struct parser *parser, struct expression *left, enum joiner joiner,
                               const struct expression *right)
{
    struct expression *chain = hc_new_expression(parser, EXPRESSION_CHAIN);
    struct expression *first = hc_new_expression(parser, EXPRESSION_CHAIN);
    struct expression *second = hc_new_expression(parser, EXPRESSION_CHAIN);
    first->operands = left;
    *second = *right;
    second->joiner = joiner;
    second->next = NULL;
    first->next = second;
    chain->operands = first;
    return chain;
}

static struct expression *case_matches(struct parser *parser, struct expression *selector,
                                       const struct expression *item)
{
    if (item->kind != EXPRESSION_RANGE)
        return join(parser, selector, JOIN_EQUAL, item);
    return join(parser, join(parser, selector, JOIN_GREATER_EQUAL, item->range[0] ? item->range[0] : selector),
                JOIN_AND, join(parser, selector, JOIN_LESS_EQUAL, item->range[1] ? item->range[1] : selector));
}

static struct expression *parse_case(struct parser *parser, struct expression *selector)
{
    struct expression *any = hc_new_expression(parser, EXPRESSION_CHAIN), **last = &any->operands;
    for (const struct expression *item = hc_parse_arguments(parser); item; item = item->next) {
        *last = case_matches(parser, selector, item);
        (*last)->joiner = JOIN_OR;
        last = &(*last)->next;
    }
    if (!any->operands)
        hc_parser_fail(parser, "a case");
    return checked(parser, any);
}

/* SELECT CASE becomes a chain of IFs. */
static struct statement *parse_select(struct parser *parser)
{
    const struct hc_place place = parser->place;
    struct expression *selector = parse_condition(parser);
    struct statement *first = NULL, **last = &first, *fallback = NULL;
    hc_parser_next_line(parser);
    while (parser->at && hc_parser_accept(parser, "case")) {
        if (hc_parser_accept(parser, "default")) {
            fallback = parse_inner_block(parser, 0);
            continue;
        }
        struct statement *branch = *last = new_statement(parser, STATEMENT_IF);
        branch->value = parse_case(parser, selector);
        branch->body = parse_inner_block(parser, 0);
        last = &branch->otherwise;
    }
    *last = fallback;
    close_construct(parser, "select", place);
    return first;
}

static const char *sees_opaque_construct(const struct parser *parser)
{
    static const char *const words[] = {"where", "forall", "block", NULL};
    return g_strv_contains(words, parser->at->key) && hc_skip_parentheses(parser->at + 1)->kind == TOKEN_END
               ? parser->at->key
               : NULL;
}

static struct statement *parse_opaque_construct(struct parser *parser, const char *word)
{
    struct statement *opaque = new_statement(parser, STATEMENT_OPAQUE), **last = &opaque->body;
    opaque->problem = unsupported(parser);
    do {
        for (*last = parse_inner_block(parser, 0); *last;)
            last = &(*last)->next;
    } while (parser->at && hc_parser_accept_pair(parser, "else", "where"));
    close_construct(parser, word, opaque->place);
    return opaque;
}

/* Leaves the parser on the line after the statement. */
static struct statement *parse_statement(struct parser *parser)
{
    if (parser->at->kind == TOKEN_NAME && g_str_equal(parser->at[1].key, ":"))
        parser->at += 2; /* the name of a construct */
    if (!hc_sees_assignment(parser)) {
        if (hc_parser_accept(parser, "if"))
            return parse_if(parser);
        if (hc_parser_accept(parser, "do"))
            return parse_do(parser);
        if (hc_parser_accept_pair(parser, "select", "case"))
            return parse_select(parser);
        const char *word = sees_opaque_construct(parser);
        if (word)
            return parse_opaque_construct(parser, word);
    }
    struct statement *statement = parse_simple(parser);
    hc_parser_next_line(parser);
    return statement;
}

static bool sees_block_end(struct parser *parser)
{
    const char *key = parser->at->key;
    return !hc_sees_assignment(parser) && !g_str_equal(parser->at[1].key, ":") &&
           (g_str_has_prefix(key, "end") || g_str_has_prefix(key, "else") || g_str_equal(key, "case") ||
            hc_sees_unit_boundary(parser));
}

static struct statement *parse_block(struct parser *parser, int closing_label)
{
    struct statement *first = NULL, **last = &first;
    parser->closed_label = 0;
    if (parser->constructs == MAX_NESTING) {
        note_disorder(parser, parser->place,
                      hc_syntax_printf(parser->syntax, "constructs nest past the limit of %d", MAX_NESTING));
        return NULL;
    }
    parser->constructs++;
    while (parser->at && !sees_block_end(parser) && !(closing_label && parser->closed_label == closing_label)) {
        const int label = parser->label;
        parser->closed_label = 0;
        if (hc_parse_specification(parser))
            continue;
        for (*last = parse_statement(parser); *last;)
            last = &(*last)->next;
        if (label)
            parser->closed_label = label;
    }
    parser->constructs--;
    return first;
}

struct statement *hc_parse_body(struct parser *parser)
{
    struct statement *first = NULL, **last = &first;
    parser->disorder = NULL;
    for (;;) {
        for (*last = parse_block(parser, 0); *last;)
            last = &(*last)->next;
        if (!parser->at || hc_sees_unit_boundary(parser))
            break;
        note_disorder(
            parser, parser->place,
            hc_syntax_printf(parser->syntax, "this '%s' belongs to no supported construct", parser->at->text));
        hc_parser_next_line(parser);
    }
    if (!parser->disorder)
        return first;
    struct statement *jump = new_statement(parser, STATEMENT_JUMP);
    *jump = (struct statement){STATEMENT_JUMP, parser->disorder_place, .next = first, .problem = parser->disorder};
    return jump;
}
