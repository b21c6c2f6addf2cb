/* From source text to statements: comments, continuation, semicolons, includes and preprocessor conditions. */
#include "base/text.h"
#include "mechanisms/readers/fortran/syntax.h"

enum { MAX_INCLUDE_DEPTH = 32, MAX_INCLUDES = 1000, MAX_FORTRAN_BYTES = 4 << 20 };

struct splitter {
    struct syntax *syntax;
    GArray *lines;
    bool fixed_form;
    int depth;
    GString *statement;
    struct hc_place start;
    bool continued;
    char quote;
    int conditions;   /* how many #if are open */
    int skipping;     /* the one of them whose lines are left out, or 0 */
    bool branch_done; /* an earlier branch of that one was taken */
};

static bool split(struct splitter splitter, const char *text, struct hc_place place, GError **error);

static void end_statement(struct splitter *splitter)
{
    const char *text = g_strstrip(splitter->statement->str);
    if (*text) {
        const struct line line = {splitter->start, g_string_chunk_insert(splitter->syntax->strings, text)};
        g_array_append_val(splitter->lines, line);
    }
    g_string_truncate(splitter->statement, 0);
    splitter->quote = '\0';
}

static const char *skip_blanks(const char *text)
{
    return text + strspn(text, " \t\f");
}

static void add_code(struct splitter *splitter, const char *code, struct hc_place place)
{
    splitter->continued = false;
    for (const char *c = code; *c && (*c != '!' || splitter->quote); c++) {
        if (splitter->statement->len == 0)
            splitter->start = place;
        if (*c == '&') {
            const char next = *skip_blanks(c + 1);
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

static void add_line(struct splitter *splitter, const char *line, struct hc_place place)
{
    const char *first = skip_blanks(line);
    if (splitter->fixed_form && strspn(line, " ") == 5 && line[5] && line[5] != '0') {
        add_code(splitter, line + 6, place);
    } else if (*first && *first != '!' && !(splitter->fixed_form && strchr("cC*", *line))) {
        if (!splitter->continued)
            end_statement(splitter);
        else if (*first != '&')
            g_string_append_c(splitter->statement, ' ');
        add_code(splitter, first + (splitter->continued && *first == '&'), place);
    }
}

/* Host models keep their headers elsewhere, so one that is absent is no error: its names become inputs. */
static bool include(struct splitter *splitter, const char *quoted, struct hc_place place, GError **error)
{
    g_autofree char *name = g_strndup(quoted + 1, strcspn(quoted + 1, "\"'>"));
    g_autofree char *path = hc_file_beside(place.file, name);
    if (!path) {
        hc_add_warning(splitter->syntax->mechanism->warnings, place,
                       "the Fortran include file '%s' is absent, so what it defines must be supplied", name);
        return true;
    }
    if (splitter->depth == MAX_INCLUDE_DEPTH || ++splitter->syntax->includes > MAX_INCLUDES)
        return hc_refuse(error, place, "'%s' is past the limit of %d includes, %d deep; is there a cycle?", name,
                         MAX_INCLUDES, MAX_INCLUDE_DEPTH);
    g_autofree char *text = hc_read_text(path, MAX_FORTRAN_BYTES, place, error);
    hc_model_add_file(splitter->syntax->mechanism, path);
    end_statement(splitter);
    const struct splitter inner = {splitter->syntax, splitter->lines, splitter->fixed_form,
                                   .depth = splitter->depth + 1};
    return text && split(inner, text, (struct hc_place){g_intern_string(path), 1}, error);
}

/* Takes "||" of "&&" of terms such as "!defined(NAME)", "NAME" and "1". Only #define defines a name. */
static bool holds(const struct syntax *syntax, const char *condition)
{
    bool any = false, all = true, negated = false;
    for (const char *c = condition; *c && strncmp(c, "/*", 2) != 0;) {
        size_t length = 0;
        while (g_ascii_isalnum(c[length]) || c[length] == '_')
            length++;
        g_autofree char *word = g_strndup(c, length);
        if (*c == '!') {
            negated = !negated;
        } else if (*c == '|' && c[1] == '|') {
            any |= all;
            all = true;
        } else if (length && !g_str_equal(word, "defined")) {
            all &= negated != (g_ascii_isdigit(*c) ? *c != '0' : g_hash_table_contains(syntax->macros, word));
            negated = false;
        }
        c += MAX(length, 1);
    }
    return any || all;
}

static bool preprocess(struct splitter *splitter, const char *line, struct hc_place place, GError **error)
{
    const size_t length = strspn(line, G_CSET_a_2_z);
    g_autofree char *word = g_strndup(line, length);
    const char *rest = skip_blanks(line + length);
    if (g_str_has_prefix(word, "if")) {
        splitter->conditions++;
        if (!splitter->skipping && holds(splitter->syntax, rest) == g_str_equal(word, "ifndef")) {
            splitter->skipping = splitter->conditions;
            splitter->branch_done = false;
        }
    } else if (g_str_equal(word, "else") || g_str_equal(word, "elif")) {
        if (!splitter->skipping) {
            splitter->skipping = splitter->conditions;
            splitter->branch_done = true;
        } else if (splitter->skipping == splitter->conditions && !splitter->branch_done &&
                   (g_str_equal(word, "else") || holds(splitter->syntax, rest))) {
            splitter->skipping = 0;
        }
    } else if (g_str_equal(word, "endif") && splitter->conditions) {
        if (splitter->skipping == splitter->conditions--)
            splitter->skipping = 0;
    } else if (!splitter->skipping && g_str_equal(word, "define")) {
        g_hash_table_add(splitter->syntax->macros,
                         g_string_chunk_insert_len(splitter->syntax->strings, rest, (gssize)strcspn(rest, " \t(")));
    } else if (!splitter->skipping && g_str_equal(word, "include") && *rest) {
        return include(splitter, rest, place, error);
    }
    return true;
}

static bool take_line(struct splitter *splitter, const char *line, struct hc_place place, GError **error)
{
    const char *first = skip_blanks(line);
    if (*first == '#' && !(splitter->fixed_form && first == line + 5))
        return preprocess(splitter, skip_blanks(first + 1), place, error);
    if (splitter->skipping)
        return true;
    if (g_ascii_strncasecmp(first, "include", 7) == 0 && strspn(skip_blanks(first + 7), "'\""))
        return include(splitter, skip_blanks(first + 7), place, error);
    add_line(splitter, line, place);
    return true;
}

static bool split(struct splitter splitter, const char *text, struct hc_place place, GError **error)
{
    splitter.syntax->bytes += strlen(text);
    if (splitter.syntax->bytes > MAX_FORTRAN_BYTES)
        return hc_refuse(error, place, "the Fortran is past the limit of %d MB", MAX_FORTRAN_BYTES >> 20);
    g_autoptr(GString) statement = g_string_new(NULL);
    splitter.statement = statement;
    for (; *text; place.line++) {
        const size_t length = strcspn(text, "\n");
        g_autofree char *line = g_strndup(text, length);
        if (!take_line(&splitter, line, place, error))
            return false;
        text += length + (text[length] != '\0');
    }
    end_statement(&splitter);
    return splitter.conditions == 0 || hc_refuse(error, place, "an #if above this line has no #endif");
}

bool hc_split_lines(struct syntax *syntax, const char *text, struct hc_place place, bool fixed_form, GArray *lines,
                    GError **error)
{
    return split((struct splitter){syntax, lines, fixed_form, .depth = 0}, text, place, error);
}
