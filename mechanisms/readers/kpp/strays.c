/* Characters and remarks that KPP's scanner has no rule for, and so passes over. They are passed over here too, unless
 * the author may have meant something by them: / % ^ and a dash can change a number, and ! can start a comment. */
#include "mechanisms/readers/kpp/reader.h"

bool hc_kpp_is_invisible(const char *text)
{
    const gunichar soft_hyphen = 0xad, c = g_utf8_get_char(text);
    return c && c != soft_hyphen &&
           (g_unichar_isspace(c) || g_unichar_iscntrl(c) || g_unichar_type(c) == G_UNICODE_FORMAT);
}

void hc_kpp_pass_over(struct reader *reader)
{
    g_autofree char *shown = g_ascii_isgraph(*reader->at) ? g_strdup_printf("'%c'", *reader->at)
                                                          : g_strdup_printf("U+%04X", g_utf8_get_char(reader->at));
    hc_add_warning(reader->mechanism->warnings, reader->place, "the stray character %s is passed over, as KPP does",
                   shown);
    reader->at = g_utf8_next_char(reader->at);
}

/* Brackets around one term change nothing, but around several they might share a coefficient or a sign. */
static bool is_stray(const char *text)
{
    if (*text == '(' || *text == '[') {
        const char *inside = text + 1 + strspn(text + 1, " \t+");
        return !strchr("+-", inside[strcspn(inside, "+-)]:=;")]);
    }
    return *text && (strchr("})],;&|\\'\"`$@?~>", *text) || hc_kpp_is_invisible(text));
}

void hc_kpp_pass_strays(struct reader *reader, const char *followers)
{
    if (!hc_kpp_peek(reader) || !is_stray(reader->at))
        return;
    const struct reader before = *reader;
    const guint warnings = reader->mechanism->warnings->len;
    while (hc_kpp_peek(reader) && is_stray(reader->at) && !strchr(followers, *reader->at))
        hc_kpp_pass_over(reader);
    if (reader->error || (*reader->at && strchr(followers, g_ascii_isalnum(*reader->at) ? 'a' : *reader->at)))
        return;
    *reader = before;
    g_ptr_array_set_size(reader->mechanism->warnings, (gint)warnings);
}

bool hc_kpp_pass_between_items(struct reader *reader)
{
    if (*reader->at == ';')
        reader->at++;
    else if (is_stray(reader->at) || (*reader->at == '.' && !g_ascii_isdigit(reader->at[1])))
        hc_kpp_pass_over(reader);
    else
        return false;
    return true;
}

/* Text is taken for items, and not for a remark, if a line of it ends with a semicolon or holds an equation. */
static bool holds_items(const char *text, size_t length)
{
    g_autofree char *part = g_strndup(text, length);
    return g_regex_match_simple(";[ \\t]*($|\\{|//)|=[^\\n]*[:;]", part, G_REGEX_MULTILINE | G_REGEX_RAW, 0);
}

void hc_kpp_pass_remarks(struct reader *reader)
{
    const int line = reader->place.line;
    if (!hc_kpp_peek(reader) || strchr("#;", *reader->at))
        return;
    const bool up_to_command = !holds_items(reader->at, strcspn(reader->at, "#"));
    if (!up_to_command &&
        (reader->place.line != line || !reader->section || holds_items(reader->at, strcspn(reader->at, "\n"))))
        return;
    hc_add_warning(reader->mechanism->warnings, reader->place, "text outside any section is passed over, as KPP does");
    while (hc_kpp_peek(reader) && *reader->at != '#' && (up_to_command || reader->place.line == line))
        reader->at++;
}
