#include "drivers/run/case_flags.h"

#include "base/number.h"
#include "box/recipe.h"

enum form {
    TEXT,
    SPLIT,      /* a list, at commas */
    SIZES,      /* a list, at x */
    REPEATED,   /* a list, with an item for each use */
    ASSIGNMENT, /* a map, likewise */
    PASSED,     /* another module's option reads the case's value */
    SWITCH      /* the same, for true or false */
};

static const struct link {
    const char *flag, *path;
    enum form form;
} links[] = {
    {"--grid", "grid/cells", SIZES},
    {"--met", "weather/files", REPEATED},
    {"--duration", "time/duration", TEXT},
    {"--step", "time/step", TEXT},
    {"--mechanism", "chemistry/mechanism", TEXT},
    {"--rate-laws", "chemistry/rate_laws", REPEATED},
    {"--define", "chemistry/define", ASSIGNMENT},
    {"--set", "chemistry/set", ASSIGNMENT},
    {"--ppb", "transport/ppb", SPLIT},
    {"--species", "output/species", SPLIT},
    {"--every", "output/every", TEXT},
    {"--output", "output/file", PASSED},
    {"--precision", "solver/precision", PASSED},
    {"--method", "solver/method", PASSED},
    {"--controller", "solver/controller", PASSED},
    {"--norm", "solver/norm", PASSED},
    {"--rtol", "solver/rtol", PASSED},
    {"--atol", "solver/atol", PASSED},
    {"--first-step", "solver/first_step", PASSED},
    {"--freeze-rates", "solver/freeze_rates", SWITCH},
    {"--executor", "runtime/executor", PASSED},
    {"--scheduler", "runtime/scheduler", PASSED},
    {"--cpus", "runtime/cpus", PASSED},
    {"--gpus", "runtime/gpus", PASSED},
    {"--opencl", "runtime/opencl", PASSED},
    {"--tile", "runtime/tile", PASSED},
    {"--balance", "runtime/balance", PASSED},
    {"--report", "runtime/report", PASSED},
    {"--trace", "runtime/trace", PASSED},
    {"--checkpoint", "runtime/checkpoint", PASSED},
    {"--checkpoint-every", "runtime/checkpoint_every", PASSED},
    {"--wall-limit", "runtime/wall_limit", PASSED},
};

static gboolean check_own(const char *option, const char *text, gpointer data G_GNUC_UNUSED, GError **error)
{
    const bool seconds = g_strv_contains((const char *[]){"--duration", "--step", "--every", NULL}, option);
    const bool has_unit = g_ascii_isdigit(*text) && g_ascii_isalpha(text[strlen(text) - 1]);
    return !seconds || has_unit || hc_parse_positive(option, text, &(double){0}, error);
}

void hc_case_add_options(GOptionContext *context)
{
    static const char *const own[][3] = {
        {"met", "Weather from WRF or on pressure levels; one file or several", "FILE.nc..."},
        {"mechanism", "A built-in name or a file (saprc99)", "M"},
        {"duration", "Seconds to simulate, or a time such as 6h (3600)", "S"},
        {"step", "Seconds between calls of the chemistry (600)", "S"},
        {"every", "Seconds between records of the output (1200)", "S"},
        {"species", "What to record, or all (O3,NO,NO2,HNO3,HCHO)", "A,B"},
        {"ppb", "Species to carry by the sharper PPB scheme, not PPM", "A,B"},
    };
    GOptionEntry entries[G_N_ELEMENTS(own) + 1] = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(own); i++)
        entries[i] = (GOptionEntry){own[i][0], 0,        G_OPTION_FLAG_FILENAME, G_OPTION_ARG_CALLBACK, check_own,
                                    own[i][1], own[i][2]};
    g_option_context_add_main_entries(context, entries, NULL);
}

static gboolean note_flag(const char *option, const char *text, gpointer flags, GError **error G_GNUC_UNUSED)
{
    g_ptr_array_add(flags, g_strdup(option));
    g_ptr_array_add(flags, g_strdup(text ? text : "true"));
    return TRUE;
}

void hc_case_spread_weather(char **argv)
{
    for (bool follows = false; *argv; argv++) {
        if (g_str_equal(*argv, "--met") && argv[1]) {
            follows = true;
            argv++;
        } else if (follows && **argv != '-' &&
                   !g_regex_match_simple("\\.(ya?ml|json)$", *argv, G_REGEX_RAW | G_REGEX_CASELESS, 0)) {
            g_autofree char *flag = g_strconcat("--met=", *argv, NULL);
            *argv = (char *)g_intern_string(flag);
        } else {
            follows = false;
        }
    }
}

GPtrArray *hc_case_flags_of(char **argv)
{
    GPtrArray *flags = g_ptr_array_new_with_free_func(g_free);
    GOptionEntry entries[G_N_ELEMENTS(links) + 1] = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(links); i++)
        entries[i] = (GOptionEntry){links[i].flag + 2, links[i].form == SIZES ? 'n' : 0,
                                    links[i].form == SWITCH ? G_OPTION_FLAG_NO_ARG : G_OPTION_FLAG_FILENAME,
                                    G_OPTION_ARG_CALLBACK, .arg_data = note_flag};
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_option_context_set_main_group(context, g_option_group_new("", "", "", flags, NULL));
    g_option_context_add_main_entries(context, entries, NULL);
    g_option_context_set_help_enabled(context, FALSE);
    g_option_context_set_ignore_unknown_options(context, TRUE);
    g_auto(GStrv) copy = g_strdupv(argv);
    g_option_context_parse_strv(context, &copy, NULL);
    return flags;
}

bool hc_case_flags_have(const GPtrArray *flags, const char *flag)
{
    for (guint i = 0; i < flags->len; i += 2)
        if (g_str_equal(flags->pdata[i], flag))
            return true;
    return false;
}

static bool is_flag(const struct hc_yaml *node)
{
    return node && node->place.line == 0;
}

static struct hc_yaml *list_of(const char *text, const char *marks, struct hc_place place)
{
    struct hc_yaml *list = hc_yaml_new(HC_YAML_LIST, NULL, place);
    g_auto(GStrv) items = g_strsplit_set(*text ? text : ",", marks, -1);
    for (char **item = items; *item; item++)
        g_ptr_array_add(list->items, hc_yaml_new(HC_YAML_SCALAR, g_strstrip(*item), place));
    return list;
}

/* It comes after the case's own, and takes the place of any that sets or defines the same name. */
static void lay_assignment(struct hc_yaml *root, const struct link *link, const char *text, GError **error)
{
    const struct hc_place place = {link->flag, 0};
    const char *value;
    g_autofree char *name = hc_split_assignment(link->flag, text, &value, error);
    if (name && !hc_tree_find(root, link->path))
        hc_tree_put(root, link->path, hc_yaml_new(HC_YAML_MAP, NULL, place));
    for (const struct link *other = links; name && other < links + G_N_ELEMENTS(links); other++) {
        struct hc_yaml *map = other->form == ASSIGNMENT ? hc_tree_find(root, other->path) : NULL;
        if (!map || map->kind != HC_YAML_MAP)
            continue;
        if (other == link || !is_flag(hc_yaml_find(map, name)))
            hc_yaml_set(map, name, NULL);
        if (other == link)
            hc_yaml_set(map, name, hc_yaml_new(HC_YAML_SCALAR, value, place));
    }
}

static void lay_flag(struct hc_yaml *root, const struct link *link, const char *flag, const char *text, GError **error)
{
    const struct hc_place place = {g_intern_string(flag), 0};
    if (link->form == ASSIGNMENT) {
        lay_assignment(root, link, text, error);
    } else if (link->form == SPLIT || link->form == SIZES) {
        hc_tree_put(root, link->path, list_of(text, link->form == SPLIT ? "," : "xX", place));
    } else if (link->form == REPEATED) {
        if (!is_flag(hc_tree_find(root, link->path)))
            hc_tree_put(root, link->path, hc_yaml_new(HC_YAML_LIST, NULL, place));
        struct hc_yaml *list = hc_tree_find(root, link->path);
        if (list)
            g_ptr_array_add(list->items, hc_yaml_new(HC_YAML_SCALAR, text, place));
    } else {
        hc_tree_put(root, link->path, hc_yaml_new(HC_YAML_SCALAR, text, place));
    }
}

void hc_case_lay_flags(struct hc_yaml *root, const GPtrArray *flags, GError **error)
{
    for (guint i = 0; i < flags->len && !*error; i += 2)
        for (const struct link *link = links; link < links + G_N_ELEMENTS(links); link++)
            if (g_str_equal(flags->pdata[i], link->flag) || (link->form == SIZES && g_str_equal(flags->pdata[i], "-n")))
                lay_flag(root, link, flags->pdata[i], flags->pdata[i + 1], error);
}

static void check_section(const struct hc_yaml *root, const char *name, GError **error)
{
    const char *known[G_N_ELEMENTS(links) + 1] = {0};
    for (size_t i = 0, count = 0; i < G_N_ELEMENTS(links); i++)
        if (g_str_has_prefix(links[i].path, name))
            known[count++] = strchr(links[i].path, '/') + 1;
    hc_keys_open(hc_tree_find(root, name), name, known, error);
}

static void pass_option(const struct link *link, const struct hc_yaml *node, GOptionContext *context, GError **error)
{
    if (link->form == SWITCH && !hc_yaml_boolean(node, false, error))
        return;
    const char *text = hc_is_none(node) && g_str_equal(link->flag, "--output") ? "none" : hc_yaml_text(node, "", error);
    g_auto(GStrv) argv = g_new0(char *, 3);
    argv[0] = g_strdup("");
    argv[1] = g_strconcat(link->flag, link->form == SWITCH ? NULL : "=", text, NULL);
    g_autoptr(GError) cause = NULL;
    if (*error || g_option_context_parse_strv(context, &argv, &cause))
        return;
    const bool named = g_str_has_prefix(cause->message, link->flag);
    hc_yaml_refuse(error, node, "%s%s", named ? strchr(link->path, '/') + 1 : "",
                   cause->message + (named ? strlen(link->flag) : 0));
}

bool hc_case_pass_options(const struct hc_yaml *root, GOptionContext *context, GError **error)
{
    check_section(root, "solver", error);
    check_section(root, "runtime", error);
    for (const struct link *link = links; link < links + G_N_ELEMENTS(links) && !*error; link++) {
        g_auto(GStrv) keys = g_strsplit(link->path, "/", 2);
        const struct hc_yaml *node = hc_yaml_find(hc_yaml_find(root, keys[0]), keys[1]);
        /* To --output, none means no file, and off is a choice of --balance. */
        const bool dropped = hc_is_none(node) && !g_str_equal(keys[0], "output") && !g_str_equal(keys[1], "balance");
        if (link->form >= PASSED && node && !dropped && !is_flag(node) && !hc_is_built_in(node))
            pass_option(link, node, context, error);
    }
    return !*error;
}
