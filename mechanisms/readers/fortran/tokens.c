/* The tokens of one statement at a time. */
#include "mechanisms/readers/fortran/syntax.h"

#define LETTERS G_CSET_a_2_z G_CSET_A_2_Z
#define BLANKS " \t\n\f\v"

const char *hc_skip_blanks(const char *text)
{
    return text + strspn(text, " \t\f");
}

size_t hc_name_length(const char *text)
{
    return strspn(text, LETTERS G_CSET_DIGITS "_");
}

size_t hc_string_length(const char *text)
{
    const size_t length = *text == '"' ? 1 + strcspn(text + 1, "\"\n") : 0;
    return length && text[length] == '"' ? length + 1 : 0;
}

/* The length of an operator or truth value such as ".GT.", or 0. */
static size_t dotted_length(const char *text)
{
    const size_t letters = *text == '.' ? strspn(text + 1, LETTERS) : 0;
    return letters && text[letters + 1] == '.' ? letters + 2 : 0;
}

/* Blanks may stand around the letter, as in "1.0 E-12": KPP drops them, and nothing else could be meant. */
static const char *scan_exponent(const char *text, GString *digits)
{
    const char *c = text + strspn(text, " \t");
    if (!*c || !strchr("eEdDqQ", *c))
        return text;
    c += 1 + strspn(c + 1, " \t");
    const bool negative = *c == '-';
    if (*c == '-' || *c == '+')
        c += 1 + strspn(c + 1, " \t");
    const size_t length = strspn(c, G_CSET_DIGITS);
    if (!length)
        return text;
    g_string_append(digits, negative ? "e-" : "e");
    g_string_append_len(digits, c, (gssize)length);
    return c + length;
}

/* A literal has the value written, in double precision, whatever its kind. */
size_t hc_scan_number(const char *text, struct token *token)
{
    const char *whole = text + strspn(text, G_CSET_DIGITS), *c = whole;
    if (*c == '.' && !dotted_length(c))
        c += 1 + strspn(c + 1, G_CSET_DIGITS);
    g_autoptr(GString) digits = g_string_new_len(text, c - text);
    if (c != whole || g_ascii_isalpha(*c)) /* not the 8 of "REAL*8 E1" */
        c = scan_exponent(c, digits);
    *token = (struct token){TOKEN_LITERAL, c == whole ? TYPE_INTEGER : TYPE_REAL,
                            .number = g_ascii_strtod(digits->str, NULL)};
    if (*c == '_')
        c += hc_name_length(c);
    return c - text;
}

/* Fortran compares strings without their trailing blanks. */
size_t hc_scan_string(struct syntax *syntax, const char *text, struct token *token)
{
    const char *end = strchrnul(text + 1, *text);
    char *string = g_strchomp(g_strndup(text + 1, end - text - 1));
    const guint known = GPOINTER_TO_UINT(g_hash_table_lookup(syntax->literals, string));
    const guint number = known ? known : g_hash_table_size(syntax->literals) + 1;
    g_hash_table_insert(syntax->literals, string, GUINT_TO_POINTER(number));
    *token = (struct token){TOKEN_LITERAL, TYPE_STRING, .number = number};
    return end - text + (*end != '\0');
}

static size_t scan_symbol(const char *text)
{
    static const char *const pairs[] = {"**", "==", "/=", "<=", ">=", "=>", "::"};
    for (size_t i = 0; i < G_N_ELEMENTS(pairs); i++)
        if (text[0] == pairs[i][0] && text[1] == pairs[i][1])
            return 2;
    size_t length = 1;
    while ((text[length] & 0xc0) == 0x80) /* the rest of a UTF-8 character */
        length++;
    return MAX(dotted_length(text), length);
}

static void modernise(struct token *token)
{
    static const char *const spellings[][2] = {{".eq.", "=="}, {".ne.", "/="}, {".lt.", "<"},
                                               {".le.", "<="}, {".gt.", ">"},  {".ge.", ">="}};
    for (size_t i = 0; i < G_N_ELEMENTS(spellings); i++)
        if (g_str_equal(token->key, spellings[i][0]))
            token->key = spellings[i][1];
    if (g_str_equal(token->key, ".true.") || g_str_equal(token->key, ".false."))
        *token = (struct token){TOKEN_LITERAL, TYPE_LOGICAL, token->text, token->key, .number = token->key[1] == 't'};
}

static size_t scan_token(struct syntax *syntax, const char *text, struct token *token)
{
    size_t length;
    if (g_ascii_isdigit(text[*text == '.'])) {
        length = hc_scan_number(text, token);
    } else if (g_ascii_isalpha(*text)) {
        *token = (struct token){.kind = TOKEN_NAME};
        length = hc_name_length(text);
    } else if (*text == '\'' || *text == '"') {
        length = hc_scan_string(syntax, text, token);
    } else {
        *token = (struct token){.kind = TOKEN_SYMBOL};
        length = scan_symbol(text);
    }
    g_autofree char *written = g_strndup(text, length);
    token->text = g_string_chunk_insert_const(syntax->strings, written);
    token->key = hc_syntax_key(syntax, written);
    if (*text == '.')
        modernise(token);
    if (*text == '%') /* KPP 2 prints inline code as a format, so files write it twice or four times */
        length = strspn(text, "%");
    return length;
}

const struct token *hc_end_tokens(GArray *tokens, struct hc_place place)
{
    const struct token end = {.kind = TOKEN_END, .text = "", .key = "", .place = place};
    for (int i = 0; i < 3; i++) /* so that looking two ahead is always safe */
        g_array_append_val(tokens, end);
    return &g_array_index(tokens, struct token, 0);
}

void hc_parser_next_line(struct parser *parser)
{
    parser->problem = NULL;
    parser->at = NULL;
    parser->label = 0;
    if (parser->next_line == parser->lines->len)
        return;
    const struct line line = g_array_index(parser->lines, struct line, parser->next_line++);
    parser->place = line.place;
    parser->external = line.external;
    g_array_set_size(parser->tokens, 0);
    struct token token;
    for (const char *c = line.text; *(c += strspn(c, BLANKS));) {
        c += scan_token(parser->syntax, c, &token);
        g_array_append_val(parser->tokens, token);
    }
    parser->at = hc_end_tokens(parser->tokens, line.place);
    if (parser->unit && parser->at->type == TYPE_INTEGER && parser->at->number < 1e6 &&
        parser->at[1].kind == TOKEN_NAME)
        parser->label = (int)parser->at++->number;
}

void hc_parser_start(struct parser *parser, struct syntax *syntax, const GArray *lines)
{
    parser->syntax = syntax;
    parser->lines = lines;
    hc_parser_next_line(parser);
}

bool hc_parser_sees(const struct parser *parser, const char *key)
{
    return !parser->problem && g_str_equal(parser->at->key, key);
}

bool hc_parser_accept(struct parser *parser, const char *key)
{
    const bool found = hc_parser_sees(parser, key);
    parser->at += found;
    return found;
}

bool hc_parser_accept_pair(struct parser *parser, const char *first, const char *second)
{
    const char *key = parser->at->key;
    if (parser->problem || !g_str_has_prefix(key, first))
        return false;
    const char *rest = key + strlen(first);
    if (!g_str_equal(*rest ? rest : parser->at[1].key, second))
        return false;
    parser->at += *rest ? 1 : 2;
    return true;
}

void hc_parser_fail(struct parser *parser, const char *wanted)
{
    if (parser->problem)
        return;
    if (g_str_equal(parser->at->key, "^") && parser->language != HC_MATLAB)
        parser->problem = parser->language == HC_C ? "'^' is not a power in C; write pow(a, b)"
                                                   : "'^' is not a power in Fortran; write **";
    else
        parser->problem = parser->at->kind == TOKEN_END
                              ? hc_syntax_printf(parser->syntax, "expected %s before the end", wanted)
                              : hc_syntax_printf(parser->syntax, "expected %s before '%s'", wanted, parser->at->text);
}

void hc_parser_expect(struct parser *parser, const char *key)
{
    if (!hc_parser_accept(parser, key))
        hc_parser_fail(parser, hc_syntax_printf(parser->syntax, "'%s'", key));
}

void hc_parser_expect_end(struct parser *parser)
{
    if (parser->at->kind != TOKEN_END)
        hc_parser_fail(parser, "an operator");
}

const struct token *hc_skip_parentheses(const struct token *token)
{
    if (!strspn(token->key, "([{"))
        return token;
    int open = 0;
    do {
        open += (strspn(token->key, "([{") > 0) - (strspn(token->key, ")]}") > 0);
        token++;
    } while (open && token->kind != TOKEN_END);
    return token;
}
