/* From lines of Fortran to statements: comments, continuation and semicolons. */
#include "mechanisms/readers/fortran/syntax.h"

struct splitter {
    struct syntax *syntax;
    GArray *lines;
    bool fixed_form;
    GString *statement;
    struct hc_place start;
    bool continued;
    char quote;
};

static void end_statement(struct splitter *splitter)
{
    const char *text = g_strstrip(splitter->statement->str);
    if (*text) {
        const struct line line = {splitter->start, g_string_chunk_insert(splitter->syntax->strings, text),
                                  .external = splitter->fixed_form};
        g_array_append_val(splitter->lines, line);
    }
    g_string_truncate(splitter->statement, 0);
    splitter->quote = '\0';
}

static void add_code(struct splitter *splitter, const char *code, struct hc_place place)
{
    splitter->continued = false;
    for (const char *c = code; *c && (*c != '!' || splitter->quote); c++) {
        if (splitter->statement->len == 0)
            splitter->start = place;
        if (*c == '&') {
            const char next = *hc_skip_blanks(c + 1);
            splitter->continued = !next || (next == '!' && !splitter->quote);
            if (splitter->continued)
                return;
        }
        if (*c == ';' && !splitter->quote) {
            end_statement(splitter);
            continue;
        }
        if (*c == splitter->quote)
            splitter->quote = '\0';
        else if (!splitter->quote && (*c == '\'' || *c == '"'))
            splitter->quote = *c;
        g_string_append_c(splitter->statement, *c);
    }
}

/* Where a continuation line of fixed form goes on: after a mark in column 6, or a tab and a digit. NULL for others. */
static const char *continuation(const char *line)
{
    if (line[0] == '\t' && line[1] >= '1' && line[1] <= '9')
        return line + 2;
    return strspn(line, " ") == 5 && line[5] && line[5] != '0' && line[5] != '\t' ? line + 6 : NULL;
}

/* Columns 73 to 80 of a card number it. Code may run on past column 72 too, so only such a field is cut off. */
static void cut_sequence_number(char *line)
{
    if (strlen(g_strchomp(line)) == 80 &&
        g_regex_match_simple("^.{70}[^-+*/=,(][ ][A-Za-z0-9 ]{5}[0-9]{3}$", line, G_REGEX_RAW, 0))
        line[72] = '\0';
}

static void add_line(struct splitter *splitter, const struct line *source)
{
    g_autofree char *line = g_strdup(source->text);
    if (splitter->fixed_form)
        cut_sequence_number(line);
    const char *first = hc_skip_blanks(line), *rest = splitter->fixed_form ? continuation(line) : NULL;
    if (rest) {
        add_code(splitter, rest, source->place);
    } else if (*first && *first != '!' && !(splitter->fixed_form && strchr("cC*", *line)) &&
               !(source->for_include && splitter->continued)) {
        if (!splitter->continued)
            end_statement(splitter);
        else if (*first != '&')
            g_string_append_c(splitter->statement, ' ');
        add_code(splitter, first + (splitter->continued && *first == '&'), source->place);
    }
}

bool hc_split_lines(struct syntax *syntax, const char *text, struct hc_place place, enum hc_code_language form,
                    GArray *lines, GError **error)
{
    g_autoptr(GArray) sources = g_array_new(FALSE, FALSE, sizeof(struct line));
    g_autoptr(GString) statement = g_string_new(NULL);
    struct splitter splitter = {syntax, lines, form == HC_FIXED_FORM, .statement = statement};
    if (!hc_preprocess(syntax, form, text, place, sources, error))
        return false;
    for (guint i = 0; i < sources->len; i++)
        add_line(&splitter, &g_array_index(sources, struct line, i));
    end_statement(&splitter);
    return true;
}
