#include "drivers/run/case_tree.h"

#define BUILT_IN "the built-in case"
enum { COMMENT_COLUMN = 40, WIDTH = 110 };

extern const char hc_text_city_yaml[], hc_text_sun_yaml[], hc_text_weather_yaml[];

/* Every node of a tree is one of these. */
struct node {
    struct hc_yaml yaml;
    const char *comment; /* of a key: NULL, or interned */
};

static struct node *key_at(const struct hc_yaml *map, int index)
{
    return map->items->pdata[2 * index];
}

struct hc_yaml *hc_tree_node(enum hc_yaml_kind kind, const char *text, struct hc_place place)
{
    struct node *node = g_rc_box_new0(struct node);
    node->yaml = (struct hc_yaml){kind, place, .text = g_strdup(text ? text : "")};
    if (kind == HC_YAML_LIST || kind == HC_YAML_MAP)
        node->yaml.items = g_ptr_array_new_with_free_func((GDestroyNotify)hc_yaml_free);
    return &node->yaml;
}

bool hc_is_built_in(const struct hc_yaml *node)
{
    return node && g_strcmp0(node->place.file, BUILT_IN) == 0;
}

bool hc_is_none(const struct hc_yaml *node)
{
    return node && node->kind == HC_YAML_SCALAR && node->place.line > 0 &&
           (!g_ascii_strcasecmp(node->text, "none") || !g_ascii_strcasecmp(node->text, "off") ||
            !g_ascii_strcasecmp(node->text, "false"));
}

/* The key's place in the map, or the number of its entries. */
static int index_of(const struct hc_yaml *map, const char *key)
{
    int index = 0;
    while (2 * index < (int)map->items->len && !g_str_equal(hc_yaml_key(map, index)->text, key))
        index++;
    return index;
}

void hc_tree_put_key(struct hc_yaml *map, const char *key, struct hc_yaml *value)
{
    const guint at = 2 * index_of(map, key);
    if (at < map->items->len && value) {
        hc_yaml_free(map->items->pdata[at + 1]);
        map->items->pdata[at + 1] = value;
        key_at(map, (int)at / 2)->yaml.place = value->place;
    } else if (at < map->items->len) {
        g_ptr_array_remove_range(map->items, at, 2);
    } else if (value) {
        g_ptr_array_add(map->items, hc_tree_node(HC_YAML_SCALAR, key, value->place));
        g_ptr_array_add(map->items, value);
    }
}

struct hc_yaml *hc_tree_find(const struct hc_yaml *root, const char *path)
{
    g_auto(GStrv) keys = g_strsplit(path, "/", -1);
    for (char **key = keys; *key; key++)
        root = hc_yaml_find(root, *key);
    return hc_is_none(root) ? NULL : (struct hc_yaml *)root;
}

void hc_tree_put(struct hc_yaml *root, const char *path, struct hc_yaml *value)
{
    g_auto(GStrv) keys = g_strsplit(path, "/", 2);
    struct hc_yaml *section = keys[1] ? hc_tree_find(root, keys[0]) : NULL;
    if (!keys[1]) {
        hc_tree_put_key(root, path, value);
    } else if (section && section->kind == HC_YAML_MAP) {
        hc_tree_put(section, keys[1], value);
    } else if (!section && value) {
        hc_tree_put_key(root, keys[0], hc_tree_node(HC_YAML_MAP, NULL, value->place));
        hc_tree_put(root, path, value);
    } else {
        hc_yaml_free(value); /* the section is refused when it is read */
    }
}

/* ---- Laying one file over another */

struct layer {
    char **lines;       /* of a built-in file, for their comments */
    const char *folder; /* of the user's, unless it is the working one */
    GError **error;
};

static bool names_input(const char *key, const struct hc_yaml *node)
{
    static const char *const keys[] = {"weather",  "files",     "file",      "points",
                                       "stations", "rate_laws", "mechanism", NULL};
    return node->kind == HC_YAML_SCALAR && !hc_is_none(node) && g_strv_contains(keys, key);
}

static char *resolve(const struct layer *layer, const char *key, const struct hc_yaml *node)
{
    const char *text = node->text;
    if (!layer->folder || !names_input(key, node) || g_path_is_absolute(text))
        return g_strdup(text);
    g_autofree char *path = g_build_filename(layer->folder, text, NULL);
    const bool is_name =
        g_str_equal(key, "mechanism") && !strpbrk(text, "./") && !g_file_test(path, G_FILE_TEST_EXISTS);
    return g_strdup(is_name ? text : path);
}

static void lay(const struct layer *layer, struct hc_yaml *below, const struct hc_yaml *above);

static struct hc_yaml *copy(const struct layer *layer, const char *key, const struct hc_yaml *node)
{
    if (node->kind == HC_YAML_NULL)
        hc_yaml_refuse(layer->error, node, "%.80s lacks a value; give it one, or none, or delete it", key);
    g_autofree char *text = resolve(layer, key, node);
    struct hc_yaml *copied = hc_tree_node(node->kind, node->items ? NULL : text, node->place);
    if (node->kind == HC_YAML_MAP)
        lay(layer, copied, node);
    for (int i = 0; node->kind == HC_YAML_LIST && i < hc_item_count(node); i++)
        g_ptr_array_add(copied->items, copy(layer, key, hc_item(node, i)));
    return copied;
}

static void lay(const struct layer *layer, struct hc_yaml *below, const struct hc_yaml *above)
{
    below->place = above->place;
    for (int i = 0; i < hc_yaml_count(above, HC_YAML_MAP, layer->error); i++) {
        const struct hc_yaml *key = hc_yaml_key(above, i), *value = hc_yaml_item(above, i);
        struct hc_yaml *old = (struct hc_yaml *)hc_yaml_find(below, key->text);
        if (old && old->kind == HC_YAML_MAP && value->kind == HC_YAML_MAP)
            lay(layer, old, value);
        else
            hc_tree_put_key(below, key->text, copy(layer, key->text, value));

        struct node *laid = key_at(below, index_of(below, key->text));
        const char *comment = layer->lines ? strstr(layer->lines[key->place.line - 1], "  # ") : NULL;
        laid->yaml.place = key->place;
        laid->comment = comment ? g_intern_string(comment + 2) : laid->comment;
    }
}

static void lay_built_in(struct hc_yaml *root, const char *text, GError **error)
{
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    struct hc_yaml *layer = hc_yaml_parse(text, BUILT_IN, error);
    if (layer)
        lay(&(struct layer){lines, NULL, error}, root, layer);
    hc_yaml_free(layer);
}

struct hc_yaml *hc_tree_new(const struct hc_yaml *own, bool weather, GError **error)
{
    struct hc_yaml *root = hc_tree_node(HC_YAML_MAP, NULL, HC_NOWHERE);
    lay_built_in(root, hc_text_city_yaml, error);
    if (weather)
        lay_built_in(root, hc_text_weather_yaml, error);
    if (weather || hc_tree_find(own, "photolysis"))
        lay_built_in(root, hc_text_sun_yaml, error);
    g_autofree char *folder = own ? g_path_get_dirname(own->place.file) : NULL;
    if (own)
        lay(&(struct layer){NULL, g_str_equal(folder, ".") ? NULL : folder, error}, root, own);
    const struct hc_yaml *output = hc_tree_find(own, "output/file");
    if (output && !output->items)
        hc_tree_put(root, "output/file", hc_tree_node(output->kind, output->text, output->place));
    return root;
}

static void add_inputs(const char *key, const struct hc_yaml *node, const struct hc_yaml *output, GPtrArray *paths)
{
    if (node != output && names_input(key, node))
        g_ptr_array_add(paths, node->text);
    for (int i = 0; node->items && i < hc_yaml_count(node, node->kind, NULL); i++)
        add_inputs(node->kind == HC_YAML_MAP ? hc_yaml_key(node, i)->text : key, hc_yaml_item(node, i), output, paths);
}

GPtrArray *hc_tree_inputs(const struct hc_yaml *root)
{
    GPtrArray *paths = g_ptr_array_new();
    add_inputs("", root, hc_tree_find(root, "output/file"), paths);
    return paths;
}

/* ---- Text */

static size_t line_length(const GString *text)
{
    const char *end = strrchr(text->str, '\n');
    return end ? strlen(end + 1) : text->len;
}

static void write_scalar(GString *text, const char *scalar, bool in_flow)
{
    const char *pattern =
        in_flow ? "^-?[\\w./+]([\\w./+()*' -]*[\\w./)])?\\z" : "^-?[\\w./+]((:?[\\w./+()*',-]| )*[\\w./)])?\\z";
    g_autofree char *valid = g_utf8_make_valid(scalar, -1);
    if (g_regex_match_simple(pattern, valid, 0, 0) && !g_str_equal(valid, "null")) {
        g_string_append(text, valid);
        return;
    }
    g_string_append_c(text, '"');
    for (const guchar *c = (guchar *)valid; *c; c++)
        g_string_append_printf(text, *c < ' ' || *c == 127 ? "\\x%02x" : strchr("\"\\", *c) ? "\\%c" : "%c", *c);
    g_string_append_c(text, '"');
}

static bool is_hidden(const struct hc_yaml *node)
{
    return hc_is_built_in(node) && (hc_is_none(node) || (node->items && !node->items->len));
}

/* On one line, or wrapped to that indentation. */
static void write_flow(GString *text, const struct hc_yaml *node, int indent)
{
    if (!node->items) {
        write_scalar(text, node->text, true);
        return;
    }
    const bool is_map = node->kind == HC_YAML_MAP;
    g_string_append_c(text, is_map ? '{' : '[');
    for (int i = 0; i < hc_yaml_count(node, node->kind, NULL); i++) {
        if (i > 0 && line_length(text) > WIDTH - 15)
            g_string_append_printf(text, ",\n%*s", indent + 1, "");
        else if (i > 0)
            g_string_append(text, ", ");
        if (is_map) {
            write_scalar(text, hc_yaml_key(node, i)->text, true);
            g_string_append(text, ": ");
        }
        write_flow(text, hc_yaml_item(node, i), indent + 1);
    }
    g_string_append_c(text, is_map ? '}' : ']');
}

/* A map of plain values that need no comments. */
static bool is_table(const struct hc_yaml *node)
{
    for (int i = 0; node->kind == HC_YAML_MAP && i < hc_yaml_count(node, HC_YAML_MAP, NULL); i++)
        if (key_at(node, i)->comment || hc_yaml_item(node, i)->items || is_hidden(hc_yaml_item(node, i)))
            return false;
    return node->kind == HC_YAML_MAP && node->items->len > 12;
}

static void write_map(GString *text, const struct hc_yaml *map, int indent, const char *prefix,
                      const char *const *omitted)
{
    for (int i = 0; i < hc_yaml_count(map, HC_YAML_MAP, NULL); i++) {
        const struct node *key = key_at(map, i);
        const struct hc_yaml *value = hc_yaml_item(map, i);
        g_autofree char *path = g_strconcat(prefix, indent ? "/" : "", key->yaml.text, NULL);
        if (is_hidden(value) || g_strv_contains(omitted, path))
            continue;
        const bool of_maps = value->kind == HC_YAML_LIST && value->items->len && hc_item(value, 0)->kind == HC_YAML_MAP;
        const size_t start = text->len;
        g_string_append_printf(text, "%*s", indent, "");
        write_scalar(text, key->yaml.text, false);
        g_string_append(text, value->kind == HC_YAML_MAP || of_maps ? ":" : ": ");
        if (!value->items)
            write_scalar(text, value->text, false);
        else if (value->kind == HC_YAML_LIST && !of_maps)
            write_flow(text, value, indent + 2);
        if (key->comment)
            g_string_append_printf(text, "%*s%s", MAX(COMMENT_COLUMN - (int)line_length(text), 2), "", key->comment);
        g_string_append_c(text, '\n');

        const size_t body = text->len;
        for (int item = 0; item < (of_maps ? hc_item_count(value) : is_table(value)); item++) {
            g_string_append_printf(text, "%*s%s", indent + 2, "", of_maps ? "- " : "");
            write_flow(text, hc_item(value, item), indent + (of_maps ? 4 : 2));
            g_string_append_c(text, '\n');
        }
        if (value->kind == HC_YAML_MAP && !is_table(value))
            write_map(text, value, indent + 2, path, omitted);
        if (value->kind == HC_YAML_MAP && text->len == body)
            g_string_truncate(text, start);
    }
}

char *hc_tree_text(const struct hc_yaml *root, const char *const *omitted)
{
    GString *text = g_string_new(NULL);
    write_map(text, root, 0, "", omitted);
    return g_string_free(text, FALSE);
}
