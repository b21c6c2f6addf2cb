/* The tokens of C, whose comments the preprocessor has taken out, and of Matlab. */
#include "mechanisms/readers/c_matlab/parser.h"

struct scanner {
    struct syntax *syntax;
    bool in_matlab;
    GArray *tokens;
    GString *open; /* the parentheses, brackets and braces */
    struct hc_place place;
};

static bool in_matrix(const struct scanner *scanner)
{
    return scanner->in_matlab && scanner->open->len && scanner->open->str[scanner->open->len - 1] != '(';
}

static bool follows_value(const struct scanner *scanner)
{
    const struct token *last =
        scanner->tokens->len ? &g_array_index(scanner->tokens, struct token, scanner->tokens->len - 1) : NULL;
    return last && (last->kind != TOKEN_SYMBOL || strspn(last->key, ")]}'") || g_str_equal(last->key, ".'"));
}

static void add_symbol(struct scanner *scanner, const char *key, const char *text)
{
    const struct token token = {TOKEN_SYMBOL, .text = text, .key = key, .place = scanner->place};
    g_array_append_val(scanner->tokens, token);
}

static size_t scan_c_number(const char *text, struct token *token)
{
    size_t length = hc_scan_number(text, token);
    if (*text == '0' && token->type == TYPE_INTEGER) { /* octal or hexadecimal */
        char *end;
        token->number = (double)g_ascii_strtoull(text, &end, 0);
        length = *end == '_' ? length : (size_t)(end - text);
    }
    return length + strspn(text + length, "fFlLuU");
}

/* The dot of 2.^x and of 1... belongs to what follows, and within a matrix a blank ends a number. */
static size_t scan_matlab_number(const struct scanner *scanner, const char *text, struct token *token)
{
    const size_t whole = strspn(text, G_CSET_DIGITS);
    const bool dot_follows = whole && text[whole] == '.' && strspn(text + whole + 1, "*/^'.");
    const size_t most =
        dot_follows ? whole : strspn(text, in_matrix(scanner) ? "0123456789.eEdD+-" : "0123456789.eEdDp+- _");
    g_autofree char *digits = g_strndup(text, MIN(most, 400));
    const size_t length = hc_scan_number(digits, token);
    token->type = TYPE_REAL;
    return length;
}

static size_t symbol_length(const struct scanner *scanner, const char *text)
{
    static const char *const shared[] = {"==", "<=", ">=", "!=", "&&", "||", "**", "+=", "-=", "*=", "/=", NULL};
    static const char *const of_c[] = {"++", "--", "->", "<<", ">>", "%=", "&=", "|=", "^=", NULL};
    static const char *const of_matlab[] = {"~=", ".*", "./", ".^", ".'", NULL};
    const char pair[] = {text[0], text[1], '\0'};
    if (g_strv_contains(shared, pair) || g_strv_contains(scanner->in_matlab ? of_matlab : of_c, pair))
        return 2 + (text[2] == '=' && strspn(pair, "<>") == 2);
    return g_utf8_next_char(text) - text;
}

static size_t scan_token(struct scanner *scanner, const char *text)
{
    struct token token = {.kind = TOKEN_SYMBOL};
    size_t length;
    if (g_ascii_isdigit(text[*text == '.'])) {
        length = scanner->in_matlab ? scan_matlab_number(scanner, text, &token) : scan_c_number(text, &token);
    } else if (g_ascii_isalpha(*text) || *text == '_') {
        token.kind = TOKEN_NAME;
        length = hc_name_length(text);
    } else if (*text == '"' || (*text == '\'' && !(scanner->in_matlab && follows_value(scanner)))) {
        g_autofree char *line = g_strndup(text, strcspn(text + 1, *text == '"' ? "\"\n" : "'\n") + 2);
        length = hc_scan_string(scanner->syntax, g_strdelimit(line, "\n", '\0'), &token);
    } else {
        length = symbol_length(scanner, text);
    }
    token.text = hc_syntax_printf(scanner->syntax, "%.*s", (int)length, text);
    token.key = token.type == TYPE_STRING ? "\"" : token.text;
    token.place = scanner->place;
    g_array_append_val(scanner->tokens, token);
    if (strchr("([{", *text))
        g_string_append_c(scanner->open, *text);
    else if (strchr(")]}", *text) && scanner->open->len)
        g_string_truncate(scanner->open, scanner->open->len - 1);
    return length;
}

/* After a blank: [a -b] has two elements, and [a - b] one. */
static bool starts_element(const char *text)
{
    if (*text == '+' || *text == '-')
        return !g_ascii_isspace(text[1]);
    return g_ascii_isalnum(text[*text == '.']) || strchr("([{@'\"", *text) || (*text == '~' && text[1] != '=');
}

static bool is_alone_on_line(const char *text, const char *mark)
{
    return g_str_has_prefix(text, mark) && strchr("\n", *hc_skip_blanks(text + strlen(mark)));
}

/* From a %, to the end of its line or of the block that "%{" opens. */
static const char *skip_comment(struct scanner *scanner, const char *text, bool starts_line)
{
    for (int open = starts_line && is_alone_on_line(text, "%{"); open && strchr(text, '\n');) {
        text = hc_skip_blanks(strchr(text, '\n') + 1);
        scanner->place.line++;
        open += is_alone_on_line(text, "%{") - is_alone_on_line(text, "%}");
    }
    return strchrnul(text, '\n');
}

void hc_scan_text(struct syntax *syntax, enum hc_code_language language, const char *text, struct hc_place place,
                  GArray *tokens)
{
    g_autoptr(GString) open = g_string_new(NULL);
    struct scanner scanner = {syntax, language == HC_MATLAB, tokens, open, place};
    for (bool spaced = false, starts_line = true; *text;) {
        if (scanner.in_matlab && g_str_has_prefix(text, "...")) {
            text = strchrnul(text, '\n');
            scanner.place.line += *text == '\n';
            text += *text == '\n';
            spaced = true;
        } else if (scanner.in_matlab && *text == '%') {
            text = skip_comment(&scanner, text, starts_line);
        } else if (g_ascii_isspace(*text)) {
            if (*text == '\n' && scanner.in_matlab)
                add_symbol(&scanner, ";", "the end of the line");
            starts_line |= *text == '\n';
            scanner.place.line += *text++ == '\n';
            spaced = true;
        } else {
            if (spaced && in_matrix(&scanner) && follows_value(&scanner) && starts_element(text))
                add_symbol(&scanner, ",", " ");
            if (spaced && *text == '\'' && !in_matrix(&scanner) && scanner.in_matlab && follows_value(&scanner))
                add_symbol(&scanner, " ", " "); /* as in: disp 'text' */
            text += scan_token(&scanner, text);
            spaced = starts_line = false;
        }
    }
}
