#include "drivers/flow/fields.h"

#include <netcdf.h>

#include "drivers/files/output.h"

enum { ABSENT = -1, LONGEST_AXIS = 1 << 20 };

struct variable {
    int id;
    size_t last_record;
    bool timed;
    double fill, missing, scale, offset;
};

struct hc_fields {
    struct hc_place place;
    int file, count;
    struct variable *variables;
};

static bool check(const struct hc_fields *fields, int code, GError **error)
{
    return code == NC_NOERR || hc_refuse(error, fields->place, "cannot read it as netCDF: %s", nc_strerror(code));
}

static double number_attribute(int file, int variable, const char *name, double otherwise)
{
    size_t length = 0;
    double value;
    return nc_inq_attlen(file, variable, name, &length) == NC_NOERR && length == 1 &&
                   nc_get_att_double(file, variable, name, &value) == NC_NOERR
               ? value
               : otherwise;
}

static bool check_axis(const struct hc_fields *fields, const char *name, int dimension, int axis, int *cells,
                       GError **error)
{
    char called[NC_MAX_NAME + 1];
    size_t length;
    if (!check(fields, nc_inq_dim(fields->file, dimension, called, &length), error))
        return false;
    const char letter = (char)('x' + axis), first = g_ascii_tolower(*called);
    if (strlen(called) == 1 && strchr("xyz", first) && first != letter)
        return hc_refuse(error, fields->place, "%s has %s where %c belongs; the order must be (z, y, x)", name, called,
                         letter);
    if (length < 1 || length > LONGEST_AXIS)
        return hc_refuse(error, fields->place, "%s has %zu cells along %c; from 1 to %d are allowed", name, length,
                         letter, LONGEST_AXIS);
    if (!*cells)
        *cells = (int)length;
    return (int)length == *cells || hc_refuse(error, fields->place, "%s has %zu cells along %c, but the grid has %d",
                                              name, length, letter, *cells);
}

static bool describe(const struct hc_fields *fields, const char *name, struct variable *variable, int cells[3],
                     GError **error)
{
    const int file = fields->file;
    int rank, dimensions[NC_MAX_VAR_DIMS];
    nc_type type;
    if (!check(fields, nc_inq_var(file, variable->id, NULL, &type, &rank, dimensions, NULL), error))
        return false;
    if (rank != 3 && rank != 4)
        return hc_refuse(error, fields->place, "%s has %d dimensions; it needs (z, y, x) or (time, z, y, x)", name,
                         rank);
    for (int axis = HC_X; axis <= HC_Z; axis++)
        if (!check_axis(fields, name, dimensions[rank - 1 - axis], axis, &cells[axis], error))
            return false;
    size_t records = 1;
    variable->timed = rank == 4;
    if (variable->timed && (nc_inq_dimlen(file, dimensions[0], &records) != NC_NOERR || records == 0))
        return hc_refuse(error, fields->place, "%s has no record", name);
    variable->last_record = records - 1;
    variable->fill = number_attribute(file, variable->id, "_FillValue",
                                      type == NC_SHORT ? NC_FILL_SHORT
                                      : type == NC_INT ? NC_FILL_INT
                                                       : NC_FILL_DOUBLE);
    variable->missing = number_attribute(file, variable->id, "missing_value", NAN);
    variable->scale = number_attribute(file, variable->id, "scale_factor", 1);
    variable->offset = number_attribute(file, variable->id, "add_offset", 0);
    return true;
}

static char **stored_names(const struct hc_flow_case *problem)
{
    struct hc_output_variable *variables = g_new0(struct hc_output_variable, problem->value_count);
    for (int i = 0; i < problem->value_count; i++)
        variables[i].name = problem->names[i];
    char **names = hc_output_legal_names(variables, problem->value_count);
    g_free(variables);
    return names;
}

static bool find_variables(struct hc_fields *fields, struct hc_flow_case *problem, GError **error)
{
    g_auto(GStrv) names = stored_names(problem);
    bool any = false;
    for (int i = 0; i < fields->count; i++) {
        struct variable *variable = &fields->variables[i];
        if (nc_inq_varid(fields->file, names[i], &variable->id) != NC_NOERR)
            variable->id = ABSENT;
        else if (!describe(fields, names[i], variable, problem->cells, error))
            return false;
        any = any || variable->id != ABSENT;
    }
    return any ||
           hc_refuse(
               error, fields->place,
               "it has none of density, pressure, velocity_x, velocity_y, velocity_z, volume_fraction and the species");
}

struct hc_fields *hc_fields_open(struct hc_flow_case *problem, GError **error)
{
    struct hc_fields *fields = g_new(struct hc_fields, 1);
    *fields = (struct hc_fields){{g_intern_string(problem->fields), 0},
                                 ABSENT,
                                 problem->value_count,
                                 g_new0(struct variable, problem->value_count)};
    /* netCDF would take some other names for addresses on the network. */
    g_autofree char *path = g_canonicalize_filename(problem->fields, NULL);
    int file;
    const int code = nc_open(path, NC_NOWRITE, &file);
    if (code == NC_NOERR)
        fields->file = file;
    if (check(fields, code, error) && find_variables(fields, problem, error))
        return fields;
    hc_fields_close(fields);
    return NULL;
}

void hc_fields_close(struct hc_fields *fields)
{
    if (!fields)
        return;
    if (fields->file != ABSENT)
        nc_close(fields->file);
    g_free(fields->variables);
    g_free(fields);
}

bool hc_fields_read(const struct hc_fields *fields, struct hc_box box, double *values, GError **error)
{
    const size_t cells = hc_box_cells(box);
    double *stored = g_new(double, cells);
    bool read = true;
    for (int i = 0; i < fields->count && read; i++) {
        const struct variable *v = &fields->variables[i];
        const size_t start[] = {v->last_record, box.origin[HC_Z], box.origin[HC_Y], box.origin[HC_X]};
        const size_t count[] = {1, box.cells[HC_Z], box.cells[HC_Y], box.cells[HC_X]};
        if (v->id == ABSENT)
            continue;
        read =
            check(fields, nc_get_vara_double(fields->file, v->id, start + !v->timed, count + !v->timed, stored), error);
        for (size_t cell = 0; cell < cells && read; cell++)
            values[cell * fields->count + i] =
                stored[cell] == v->fill || stored[cell] == v->missing ? NAN : stored[cell] * v->scale + v->offset;
    }
    g_free(stored);
    return read;
}
