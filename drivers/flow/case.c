#include "drivers/flow/case.h"

#include "base/error.h"
#include "base/text.h"
#include "drivers/flow/case_regions.h"
#include "mechanisms/model/mechanism.h"

enum { MOST_SAMPLES = 16, MOST_SPECIES = 10000, MOST_CASE_BYTES = 4 << 20 };

extern const char hc_text_sod_yaml[], hc_text_two_gamma_yaml[], hc_text_interface_yaml[],
    hc_text_woodward_colella_yaml[], hc_text_sedov_yaml[], hc_text_blast_yaml[], hc_text_implosion_yaml[];

static const char *const problem_names[] = {"sod",   "two-gamma", "interface", "woodward-colella",
                                            "sedov", "blast",     "implosion", NULL};
static const char *const problem_texts[] = {
    hc_text_sod_yaml,   hc_text_two_gamma_yaml, hc_text_interface_yaml, hc_text_woodward_colella_yaml,
    hc_text_sedov_yaml, hc_text_blast_yaml,     hc_text_implosion_yaml};

char *hc_flow_problem_names(void)
{
    return g_strjoinv(", ", (char **)problem_names);
}

static void add_name(struct hc_flow_case *problem, const char *name)
{
    problem->names = g_renew(char *, problem->names, problem->value_count + 2);
    problem->names[problem->value_count++] = g_strdup(name);
    problem->names[problem->value_count] = NULL;
}

/* A file that the case names lies beside it. The case keeps the path. */
static const char *add_file(struct hc_flow_case *problem, const char *name)
{
    char *path = hc_path_beside(problem->name, name);
    g_ptr_array_add(problem->files, path);
    return path;
}

static void read_boundaries(const struct hc_keys *top, struct hc_flow_case *problem)
{
    static const char *const axes[] = {"x", "y", "z", NULL};
    static const char *const kinds[] = {[HC_NEIGHBOUR] = "periodic", [HC_WALL] = "wall", [HC_OPEN] = "outflow", NULL};
    const struct hc_keys keys = hc_keys_open(hc_key(top, "boundaries"), "boundaries", axes, top->error);
    for (int axis = HC_X; axis <= HC_Z; axis++) {
        const struct hc_yaml *node = hc_key(&keys, axes[axis]);
        const int count = hc_item_count(node);
        int *ends = problem->ends[axis];
        if (node && count != 1 && count != 2)
            hc_yaml_refuse(keys.error, node, "%s needs one boundary, or one for each end", axes[axis]);
        for (int side = HC_LOW; side <= HC_HIGH && count; side++)
            hc_read_choice(hc_item(node, side % count), "a boundary", kinds, &ends[side], keys.error);
        if ((ends[HC_LOW] == HC_NEIGHBOUR) != (ends[HC_HIGH] == HC_NEIGHBOUR))
            hc_yaml_refuse(keys.error, node, "%s is periodic at one end, so it must be at both", axes[axis]);
    }
}

static void read_grid(const struct hc_keys *top, struct hc_flow_case *problem)
{
    double cells[3], samples = 1;
    const int count = hc_key_numbers(top, "cells", HC_COUNT, 1, 3, cells);
    for (int axis = HC_X; axis <= HC_Z && count; axis++)
        problem->cells[axis] = (int)cells[axis % count];
    hc_read_extent(top, "domain", problem->from, problem->to);
    read_boundaries(top, problem);
    hc_key_number(top, "samples", HC_COUNT, &samples);
    if (samples > MOST_SAMPLES)
        hc_yaml_refuse(top->error, hc_key(top, "samples"), "samples is at most %d", MOST_SAMPLES);
    problem->samples = (int)samples;
}

static void read_stepping(const struct hc_keys *top, struct hc_flow_case *problem)
{
    hc_key_number(top, "duration", HC_NOT_NEGATIVE, &problem->duration);
    hc_key_number(top, "every", HC_POSITIVE, &problem->every);
    hc_key_number(top, "courant", HC_POSITIVE, &problem->courant);
    if (problem->courant > 1)
        hc_yaml_refuse(top->error, hc_key(top, "courant"), "courant is at most 1");
    hc_key_number(top, "viscosity", HC_NOT_NEGATIVE, &problem->viscosity);
}

static void read_gas(const struct hc_keys *top, struct hc_flow_case *problem)
{
    static const char *const carriers[] = {[HC_BY_MOLES] = "moles", [HC_BY_VOLUME] = "volume", NULL};
    struct hc_gas *gas = &problem->gas;
    double masses[2];
    hc_yaml_require(top->map, "gamma", top->error);
    gas->fluids = hc_key_numbers(top, "gamma", HC_ABOVE_1, 1, 2, gas->gamma);
    if (hc_key_numbers(top, "molar_mass", HC_POSITIVE, gas->fluids, gas->fluids, masses)) {
        problem->molar_mass = masses[gas->fluids - 1];
        gas->molar_ratio = masses[0] / problem->molar_mass;
        if (fmax(masses[0], problem->molar_mass) > 1)
            hc_yaml_refuse(top->error, hc_key(top, "molar_mass"), "molar_mass is in kg/mol: that of air is 0.029");
    }
    const struct hc_yaml *ratio = hc_key(top, "molar_mass_ratio"), *carrier = hc_key(top, "carrier");
    if (gas->fluids == 1 && (ratio || carrier))
        hc_yaml_refuse(top->error, ratio ? ratio : carrier,
                       "this key is for two fluids; give two gammas, as in gamma: [1.4, 1.4]");
    if (ratio && problem->molar_mass)
        hc_yaml_refuse(top->error, ratio, "give molar_mass or molar_mass_ratio, not both");
    hc_key_number(top, "molar_mass_ratio", HC_POSITIVE, &gas->molar_ratio);
    gas->carrier = gas->gamma[0] == gas->gamma[1] ? HC_BY_MOLES : HC_BY_VOLUME;
    hc_read_choice(carrier, "carrier", carriers, &gas->carrier, top->error);
}

static void check_call(const struct hc_keys *keys, const struct hc_yaml *node, enum hc_status status,
                       const struct hc_error *refusal)
{
    if (status != HC_OK)
        hc_yaml_refuse(keys->error, node, "%s", refusal->message);
}

/* Every mechanism is given the temperature as TEMP and the gas's concentration as AIR, from which any M and PRESS
 * follow. */
static void connect_mechanism(const struct hc_keys *keys, struct hc_mechanism *mechanism)
{
    struct hc_error refusal;
    int id;
    for (const char *const *name = (const char *[]){"TEMP", "AIR", NULL}; *name; name++)
        if (hc_mechanism_find(mechanism, *name, &id, NULL) != HC_OK)
            hc_model_add_input(mechanism, *name, HC_NOWHERE);
    if (hc_mechanism_find(mechanism, "M", &id, NULL) == HC_OK && id >= hc_mechanism_species_count(mechanism))
        check_call(keys, keys->map, hc_mechanism_define(mechanism, "M", "AIR", &refusal), &refusal);

    if (hc_mechanism_find(mechanism, "PRESS", &id, NULL) == HC_OK && id >= hc_mechanism_species_count(mechanism)) {
        char pressure[64]; /* Pa: n k T */
        g_snprintf(pressure, sizeof pressure, "%.17g*1.380649d-17*AIR*TEMP", mechanism->molecules_per_unit);
        check_call(keys, keys->map, hc_mechanism_define(mechanism, "PRESS", pressure, &refusal), &refusal);
    }
}

static void apply_settings(const struct hc_keys *keys, struct hc_mechanism *mechanism)
{
    const struct hc_keys set = hc_keys_open(hc_key(keys, "set"), "set", NULL, keys->error);
    for (int i = 0; i < hc_yaml_count(set.map, HC_YAML_MAP, set.error) && !*set.error; i++) {
        const struct hc_yaml *key = hc_yaml_key(set.map, i);
        const char *name = key->text, *value = hc_yaml_text(hc_yaml_item(set.map, i), "", set.error);
        struct hc_error refusal;
        if (hc_mechanism_species_index(mechanism, name) >= 0 || !g_ascii_strcasecmp(name, "TEMP") ||
            !g_ascii_strcasecmp(name, "AIR"))
            hc_yaml_refuse(set.error, key, "%s comes from the gas and its regions, and cannot be set here", name);
        else
            check_call(&set, key, hc_mechanism_define(mechanism, name, value, &refusal), &refusal);
    }
}

static void read_chemistry(const struct hc_keys *top, struct hc_flow_case *problem)
{
    static const char *const known[] = {"mechanism", "rate_laws", "set", NULL};
    const struct hc_keys keys = hc_keys_open(hc_key(top, "chemistry"), "chemistry", known, top->error);
    if (!keys.map)
        return;
    if (!problem->molar_mass)
        hc_yaml_refuse(keys.error, keys.map, "chemistry needs the case's molar_mass, and its values in SI units");
    hc_yaml_require(keys.map, "mechanism", keys.error);
    g_autofree const char **laws = g_new0(const char *, hc_item_count(hc_key(&keys, "rate_laws")) + 1);
    for (int i = 0; i < hc_item_count(hc_key(&keys, "rate_laws")); i++) {
        const char *law = hc_yaml_text(hc_item(hc_key(&keys, "rate_laws"), i), NULL, keys.error);
        laws[i] = add_file(problem, law ? law : "");
    }
    const char *name = hc_yaml_text(hc_key(&keys, "mechanism"), NULL, keys.error);
    if (!name)
        return;
    const char *path = add_file(problem, name);
    struct hc_error refusal;
    const bool is_file = g_file_test(path, G_FILE_TEST_EXISTS) || strpbrk(name, "./");
    check_call(&keys, hc_key(&keys, "mechanism"),
               hc_mechanism_load(is_file ? path : name, laws, &problem->mechanism, &refusal), &refusal);
    if (*keys.error)
        return;
    connect_mechanism(&keys, problem->mechanism);
    apply_settings(&keys, problem->mechanism);
    for (int i = 0; i < hc_mechanism_species_count(problem->mechanism); i++)
        add_name(problem, hc_mechanism_species_name(problem->mechanism, i));
}

static void read_passive_species(const struct hc_keys *top, struct hc_flow_case *problem)
{
    const struct hc_yaml *list = hc_key(top, "species");
    const int count = hc_item_count(list);
    if (count > MOST_SPECIES)
        hc_yaml_refuse(top->error, list, "a case has at most %d species", MOST_SPECIES);
    for (int i = 0; i < count && !*top->error; i++) {
        const char *name = hc_yaml_text(hc_item(list, i), NULL, top->error);
        if (!name || !*name || g_strv_contains((const char *const *)problem->names, name))
            hc_yaml_refuse(top->error, hc_item(list, i), "each species needs a name of its own, and '%s' is not one",
                           name ? name : "");
        else
            add_name(problem, name);
    }
}

static void read_implosion(const struct hc_keys *top, struct hc_flow_case *problem)
{
    static const char *const known[] = {"radius", "velocity", "density", "pressure", "every", NULL};
    const struct hc_keys keys = hc_keys_open(hc_key(top, "implosion"), "implosion", known, top->error);
    struct hc_implosion *implosion = &problem->implosion;
    if (!keys.map)
        return;
    if (problem->gas.fluids != 2 || hc_flow_species(problem))
        hc_yaml_refuse(keys.error, keys.map, "an implosion needs two fluids, and cannot carry species");
    for (int i = 0; i < 4; i++)
        hc_yaml_require(keys.map, known[i], keys.error);
    hc_key_number(&keys, "radius", HC_POSITIVE, &implosion->radius);
    hc_key_number(&keys, "velocity", HC_ANY, &implosion->velocity);
    hc_key_number(&keys, "density", HC_POSITIVE, &implosion->density);
    hc_key_number(&keys, "every", HC_POSITIVE, &implosion->every);
    const struct hc_yaml *table = hc_key(&keys, "pressure");
    double knot[2] = {0}, earlier = -INFINITY;
    for (int i = 0; i < hc_item_count(table) && !*keys.error; i++, earlier = knot[0]) {
        hc_read_numbers(hc_item(table, i), "each row of pressure", HC_ANY, 2, 2, knot, keys.error);
        if (knot[0] <= earlier || knot[1] <= 0)
            break;
        g_array_append_vals(implosion->pressures, knot, 2);
    }
    if (!implosion->pressures->len || (int)implosion->pressures->len != 2 * hc_item_count(table))
        hc_yaml_refuse(keys.error, table, "pressure needs rows of [time, positive pressure], in order of time");
}

static void read_case(const struct hc_yaml *root, struct hc_flow_case *problem, GError **error)
{
    static const char *const known[] = {"cells",     "domain",    "boundaries", "duration",   "every",
                                        "courant",   "viscosity", "gamma",      "molar_mass", "molar_mass_ratio",
                                        "carrier",   "fields",    "regions",    "samples",    "species",
                                        "chemistry", "implosion", NULL};
    const struct hc_keys top = hc_keys_open(root, "a case", known, error);
    read_grid(&top, problem);
    read_stepping(&top, problem);
    read_gas(&top, problem);
    read_chemistry(&top, problem);
    read_passive_species(&top, problem);
    read_implosion(&top, problem);
    hc_read_regions(&top, problem);
    const char *fields = hc_yaml_text(hc_key(&top, "fields"), NULL, top.error);
    problem->fields = fields ? add_file(problem, fields) : NULL;
    if (!fields && !problem->regions->len)
        hc_yaml_refuse(top.error, top.map, "a case needs regions, or fields from a netCDF file");
}

static char *read_text(const char *source, GError **error)
{
    for (int i = 0; source && problem_names[i]; i++)
        if (g_str_equal(source, problem_names[i]))
            return g_strdup(problem_texts[i]);
    g_autofree char *names = hc_flow_problem_names();
    char *text = NULL;
    if (!source)
        hc_refuse(error, HC_NOWHERE, "hetchem flow needs a case file, or one of %s", names);
    else if (!g_file_test(source, G_FILE_TEST_EXISTS))
        hc_refuse(error, HC_NOWHERE, "%s: there is no such file, and it is not one of %s", source, names);
    else
        text = hc_read_text(source, MOST_CASE_BYTES, HC_NOWHERE, error);
    return text;
}

static struct hc_flow_case *new_case(const char *name, char *text)
{
    static const char *const names[HC_FLOW_SPECIES] = {"density",    "pressure",   "velocity_x",
                                                       "velocity_y", "velocity_z", "volume_fraction"};
    struct hc_flow_case *problem = g_new(struct hc_flow_case, 1);
    *problem = (struct hc_flow_case){.name = g_strdup(name),
                                     .text = text,
                                     .files = g_ptr_array_new_with_free_func(g_free),
                                     .to = {1, 1, 1},
                                     .duration = NAN,
                                     .courant = 0.8,
                                     .viscosity = 0.25,
                                     .gas = {.molar_ratio = 1},
                                     .regions = g_array_new(FALSE, FALSE, sizeof(struct hc_region)),
                                     .implosion = {.pressures = g_array_new(FALSE, FALSE, sizeof(double))}};
    for (int i = 0; i < HC_FLOW_SPECIES; i++)
        add_name(problem, names[i]);
    return problem;
}

struct hc_flow_case *hc_flow_case_load(const char *source, GError **error)
{
    char *text = read_text(source, error);
    if (!text)
        return NULL;
    struct hc_flow_case *problem = new_case(source, text);
    struct hc_yaml *root = hc_yaml_parse(text, source, error);
    if (root)
        read_case(root, problem, error);
    hc_yaml_free(root);
    if (*error)
        g_clear_pointer(&problem, hc_flow_case_free);
    return problem;
}

void hc_flow_case_free(struct hc_flow_case *problem)
{
    if (!problem)
        return;
    for (guint i = 0; i < problem->regions->len; i++) {
        g_array_unref(g_array_index(problem->regions, struct hc_region, i).ripples);
        g_free(g_array_index(problem->regions, struct hc_region, i).values);
    }
    g_array_unref(problem->regions);
    g_array_unref(problem->implosion.pressures);
    g_strfreev(problem->names);
    hc_mechanism_free(problem->mechanism);
    g_free(problem->name);
    g_free(problem->text);
    g_ptr_array_unref(problem->files);
    g_free(problem);
}
