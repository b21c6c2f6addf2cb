#include "mechanisms/generate/standalone/standalone.h"

#include <hetchem/version.h>

#include "mechanisms/generate/source.h"

extern const char hc_text_kernel_h[], hc_text_kernel_c_in[], hc_text_solver_c_in[], hc_text_solver_h_in[],
    hc_text_solver_f90_in[], hc_text_cells_f90[];

/* Fortran's names have at most 63 letters, and its lines 132. */
enum { LONGEST_NAME = 24, LONGEST_INDEX = 63 };

bool hc_standalone_check_name(const char *name, GError **error)
{
    if (!g_regex_match_simple("^[A-Za-z][A-Za-z0-9_]*\\z", name, G_REGEX_RAW, 0) || strlen(name) > LONGEST_NAME)
        return hc_fail(error, HC_BAD_INPUT,
                       "a solver's name is a letter and then up to %d letters, digits or underscores, not '%s'",
                       LONGEST_NAME - 1, name);
    return !g_regex_match_simple("^((hc|hcd|c|ind|inp)(_|$)|hetchem$)", name, G_REGEX_CASELESS, 0) ||
           hc_fail(error, HC_BAD_INPUT, "the name '%s' would clash with those inside the solver", name);
}

/* Text that is safe in a C string or a comment. */
static void append_escaped(GString *out, const char *text)
{
    for (const char *c = text; *c; c++) {
        if (g_ascii_isprint(*c) && !strchr("\"\\?*", *c))
            g_string_append_c(out, *c);
        else
            g_string_append_printf(out, "\\%03o", (guchar)*c);
    }
}

static void append_names(GString *out, const char *variable, char **names)
{
    g_string_append_printf(out, "static const char *const %s[] = {\n", variable);
    for (char **name = names; *name; name++) {
        g_string_append(out, "    \"");
        append_escaped(out, *name);
        g_string_append(out, "\",\n");
    }
    g_string_append(out, "    NULL};\n\n");
}

void hc_standalone_append_values(GString *out, const char *type, const char *variable, const void *values, size_t count,
                                 size_t size)
{
    const size_t words = count * size / sizeof(uint32_t);
    g_string_append_printf(out,
                           "_Static_assert(sizeof(%s) == %zu, \"the layout is that of the generating machine\");\n"
                           "static const union {\n    uint32_t words[%zu];\n    %s values[%zu];\n} %s = {{",
                           type, size, MAX(words, 1), type, MAX(count, 1), variable);
    for (size_t i = 0; i < words; i++) {
        uint32_t word;
        memcpy(&word, (const char *)values + i * sizeof word, sizeof word);
        g_string_append_printf(out, "%s%#x,", i % 16 ? "" : "\n", word);
    }
    g_string_append(out, words ? "}};\n\n" : "0}};\n\n");
}

static char *tables_of(const struct hc_mechanism *mechanism, const struct hc_solver *solver)
{
    const struct hc_solver_core *core = solver->core;
    const struct hc_plan *plan = core->plan;
    const struct hc_call settings = hc_solver_call(solver, &(struct hc_cells){0}, 0, 0);
    const int species = plan->tables.species;
    g_autofree double *initial = g_new(double, species);
    for (int i = 0; i < species; i++)
        initial[i] = hc_mechanism_initial_value(mechanism, i);

    GString *out = g_string_new("static const struct hc_executor_calls hc_own_executor = ");
    hc_generate_calls(out, plan, "hc_unrolled");
    g_string_append(out, ";\n\n");
    hc_standalone_append_values(out, "struct hc_tables", "hc_own_tables", &plan->tables, 1, sizeof plan->tables);
    hc_standalone_append_values(out, "struct hc_method", "hc_own_method", core->method, 1, sizeof *core->method);
    hc_standalone_append_values(out, "struct hc_call", "hc_own_settings", &settings, 1, sizeof settings);
    hc_standalone_append_values(out, "int32_t", "hc_own_words", hc_plan_words(plan), plan->words->len, sizeof(int32_t));
    hc_standalone_append_values(out, "double", "hc_own_numbers", hc_plan_numbers(plan), plan->numbers->len,
                                sizeof(double));
    hc_standalone_append_values(out, "hc_real", "hc_own_reals", core->reals, plan->numbers->len,
                                core->precision == HC_SINGLE ? sizeof(float) : sizeof(double));
    hc_standalone_append_values(out, "double", "hc_initial_values", initial, species, sizeof *initial);
    append_names(out, "hc_species_names", core->species_names);
    append_names(out, "hc_input_names", core->input_names);
    return g_string_free(out, FALSE);
}

char *hc_standalone_identifier(const char *kind, const char *name)
{
    GString *identifier = g_string_new(kind);
    for (const char *c = name; *c; c++) {
        if (g_ascii_isalnum(*c) || *c == '_')
            g_string_append_c(identifier, *c);
        else if (*c != '#' && !(*c == ')' && !c[1]))
            g_string_append_c(identifier, '_');
    }
    return g_string_free(identifier, FALSE);
}

/* Names that Fortran could not tell apart get no constant, rather than one that might mean the other. */
static void append_indexes(GString *c, GString *fortran, const char *prefix, const char *kind, char **names)
{
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) repeated = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (char **name = names; *name; name++) {
        g_autofree char *identifier = hc_standalone_identifier(kind, *name);
        if (!g_hash_table_add(seen, g_ascii_strdown(identifier, -1)))
            g_hash_table_add(repeated, g_ascii_strdown(identifier, -1));
    }
    for (int i = 0; names[i]; i++) {
        g_autofree char *identifier = hc_standalone_identifier(kind, names[i]);
        g_autofree char *folded = g_ascii_strdown(identifier, -1);
        if (g_hash_table_contains(repeated, folded) || strlen(identifier) > LONGEST_INDEX)
            continue;
        g_string_append_printf(c, "enum { %s_%s = %d };\n", prefix, identifier, i);
        g_string_append_printf(fortran, "  integer, parameter, public :: %s = %d\n", identifier, i + 1);
    }
}

static gboolean fill_in(const GMatchInfo *match, GString *result, gpointer values)
{
    g_autofree char *key = g_match_info_fetch(match, 1);
    g_string_append(result, g_hash_table_lookup(values, key));
    return FALSE;
}

char *hc_standalone_fill(const char *template, GHashTable *fields)
{
    g_autoptr(GRegex) field = g_regex_new("@([a-z_]+)@", G_REGEX_RAW, 0, NULL);
    return g_regex_replace_eval(field, template, -1, 0, 0, fill_in, fields, NULL);
}

GHashTable *hc_standalone_fields(const struct hc_mechanism *mechanism, const struct hc_solver *solver, const char *name,
                                 const char *origin, const char *kernel)
{
    const struct hc_solver_core *core = solver->core;
    const struct hc_tables *tables = &core->plan->tables;
    GString *unrolled = g_string_new(NULL), *quoted = g_string_new(NULL);
    hc_generate_functions(unrolled, core->plan, "hc_unrolled");
    append_escaped(quoted, origin);
    char *const values[][2] = {{"name", g_strdup(name)},
                               {"version", g_strdup(hc_version())},
                               {"origin", g_string_free(quoted, FALSE)},
                               {"byte_order", g_strdup_printf("%d", __BYTE_ORDER__)},
                               {"bits", g_strdup(core->precision == HC_SINGLE ? "32" : "64")},
                               {"species", g_strdup_printf("%d", tables->species)},
                               {"inputs", g_strdup_printf("%d", tables->input_count)},
                               {"reactions", g_strdup_printf("%d", tables->reactions)},
                               {"kernel", g_strdup(kernel)},
                               {"unrolled", g_string_free(unrolled, FALSE)},
                               {"tables", tables_of(mechanism, solver)}};
    GHashTable *fields = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    for (size_t i = 0; i < G_N_ELEMENTS(values); i++)
        g_hash_table_insert(fields, values[i][0], values[i][1]);
    g_hash_table_insert(fields, "solver_kernel", hc_standalone_fill(hc_text_kernel_c_in, fields));
    return fields;
}

char **hc_standalone_write(const struct hc_mechanism *mechanism, const struct hc_solver *solver, const char *name,
                           const char *origin)
{
    GString *cells = g_string_new(hc_text_cells_f90);
    GString *c_indexes = g_string_new(NULL), *fortran_indexes = g_string_new(NULL);
    g_autofree char *cells_name = g_strconcat(name, "_cells", NULL);
    g_string_replace(cells, "hetchem_cells", cells_name, 0);
    append_indexes(c_indexes, fortran_indexes, name, "ind_", solver->core->species_names);
    append_indexes(c_indexes, fortran_indexes, name, "inp_", solver->core->input_names);

    g_autoptr(GHashTable) fields = hc_standalone_fields(mechanism, solver, name, origin, hc_text_kernel_h);
    g_hash_table_insert(fields, "cells_module", g_string_free(cells, FALSE));
    g_hash_table_insert(fields, "c_indexes", g_string_free(c_indexes, FALSE));
    g_hash_table_insert(fields, "fortran_indexes", g_string_free(fortran_indexes, FALSE));
    const char *const templates[HC_GENERATED_FILES] = {hc_text_solver_c_in, hc_text_solver_h_in, hc_text_solver_f90_in};
    char **texts = g_new0(char *, HC_GENERATED_FILES + 1);
    for (int i = 0; i < HC_GENERATED_FILES; i++)
        texts[i] = hc_standalone_fill(templates[i], fields);
    return texts;
}
