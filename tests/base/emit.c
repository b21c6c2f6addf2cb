/* What the JSON and YAML writers write reads back as the same tree. */
#include "base/emit.h"
#include "tests/unit.h"

static struct hc_yaml *random_text(GRand *random)
{
    static const char *const pieces[] = {"a",  "NO",  "1",    "-", "2e5",    "null",       "true",     " ",       ":",
                                         "#",  ",",   "[",    "}", "'",      "\"",         "\\",       "\n",      "\r",
                                         "\t", "\1",  "\177", "é", "\u2028", "\U0001F600", "*",        "&",       "!",
                                         "%",  "---", "...",  "?", "|",      "~",          "\xc2\x85", "\xc2\xa0"};
    g_autoptr(GString) text = g_string_new(NULL);
    for (int left = g_rand_int_range(random, 0, 5); left > 0; left--)
        g_string_append(text, pieces[g_rand_int_range(random, 0, G_N_ELEMENTS(pieces))]);
    return hc_yaml_new_text(text->str);
}

static struct hc_yaml *random_tree(GRand *random, int kind, int depth)
{
    if (kind == HC_YAML_NULL)
        return hc_yaml_new_number(ldexp(g_rand_double_range(random, -1, 1), g_rand_int_range(random, -1070, 1100)));
    if (kind == HC_YAML_SCALAR || depth > 3)
        return random_text(random);
    struct hc_yaml *node = hc_yaml_new(kind, NULL, HC_NOWHERE);
    for (int left = g_rand_int_range(random, depth == 0, 5); left > 0; left--) {
        struct hc_yaml *item = random_tree(random, g_rand_int_range(random, 0, 4), depth + 1);
        g_autoptr(hc_yaml_t) key = random_text(random);
        if (kind == HC_YAML_MAP)
            hc_yaml_set(node, key->text, item);
        else
            hc_yaml_append(node, item);
    }
    return node;
}

static bool same_tree(const struct hc_yaml *a, const struct hc_yaml *b)
{
    if (a->kind != b->kind || !a->items)
        return a->kind == b->kind && (a->kind == HC_YAML_NULL || g_str_equal(a->text, b->text));
    bool same = a->items->len == b->items->len;
    for (guint i = 0; same && i < a->items->len; i++)
        same = same_tree(a->items->pdata[i], b->items->pdata[i]);
    return same;
}

static void random_trees_read_back(void **state G_GNUC_UNUSED)
{
    char *(*const writers[])(const struct hc_yaml *) = {hc_json_document, hc_json_line, hc_yaml_document};
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int trial = 0; trial < 900; trial++) {
        g_autoptr(hc_yaml_t) tree = random_tree(random, HC_YAML_MAP, 0);
        g_autofree char *text = writers[trial % 3](tree);
        g_autoptr(GError) error = NULL;
        g_autoptr(hc_yaml_t) again = hc_yaml_parse(text, "text", &error);
        if (!again || !same_tree(tree, again))
            fail_msg("%s:\n%s", error ? error->message : "this reads as another tree", text);
    }
}

static void json_tells_text_from_numbers(void **state G_GNUC_UNUSED)
{
    g_autoptr(hc_yaml_t) list = hc_yaml_new_list();
    for (const char *const *text = (const char *[]){"12", "true", "", "\xff", NULL}; *text; text++)
        hc_yaml_append(list, hc_yaml_new_text(*text));
    for (const double *number = (const double[]){12, -0.1, 1e-7, 1e22, NAN, INFINITY, 0}; *number != 0; number++)
        hc_yaml_append(list, hc_yaml_new_number(*number));
    g_autofree char *line = hc_json_line(list);
    assert_string_equal(line, "[\"12\", \"true\", \"\", \"\uFFFD\", 12, -0.1, 1e-07, 1e+22, null, null]");
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(random_trees_read_back),
                                       cmocka_unit_test(json_tells_text_from_numbers)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
