#include "drivers/output.h"

#include <string.h>

#include <config.h>
#include <pnetcdf.h>

#include "drivers/staged.h"
#include "runtime/job.h"

enum { LONGEST_NAME = 240 }; /* of netCDF's 256 bytes, leaving room for a number */

static const char *const coordinates[] = {"x", "y", "z", "time", NULL};

struct hc_output {
    char *path;              /* as the user wrote it */
    struct hc_staged staged; /* on rank 0 */
    int file, time, first_variable, variable_count;
    MPI_Datatype type;
    MPI_Offset records; /* complete ones */
    int code;           /* the first error from PnetCDF */
};

/* A name starts with a letter, a digit or a character beyond ASCII, holds no slash or control, and ends in no blank. */
static char *legal_form(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    g_autofree char *normal = g_utf8_normalize(valid, -1, G_NORMALIZE_NFC);
    GString *name = g_string_new(g_ascii_isalnum(*normal) || (guchar)*normal > 127 ? "" : "s");
    for (const char *at = normal; *at && name->len < LONGEST_NAME; at = g_utf8_next_char(at)) {
        const bool last = !at[1] || name->len == LONGEST_NAME - 1;
        const bool forbidden = *at == '/' || g_ascii_iscntrl(*at) || (*at == ' ' && last);
        g_string_append_unichar(name, forbidden ? '_' : g_utf8_get_char(at));
    }
    return g_string_free(name, FALSE);
}

char **hc_output_legal_names(const struct hc_output_variable *variables, int count)
{
    char **names = g_new0(char *, count + 1);
    g_autoptr(GHashTable) taken = g_hash_table_new(g_str_hash, g_str_equal);
    for (const char *const *name = coordinates; *name; name++)
        g_hash_table_add(taken, (char *)*name);
    for (int i = 0; i < count; i++) {
        g_autofree char *legal = legal_form(variables[i].name);
        if (g_str_equal(legal, variables[i].name) && !g_hash_table_contains(taken, legal))
            g_hash_table_add(taken, names[i] = g_steal_pointer(&legal));
    }
    for (int i = 0; i < count; i++) {
        g_autofree char *legal = legal_form(variables[i].name);
        for (int number = 1; !names[i]; number++) {
            g_autofree char *name = number == 1 ? g_strdup(legal) : g_strdup_printf("%s_%d", legal, number);
            if (!g_hash_table_contains(taken, name))
                g_hash_table_add(taken, names[i] = g_steal_pointer(&name));
        }
    }
    return names;
}

/* Ranks go on with their collective calls after an error, so that none is left waiting. */
static void note(struct hc_output *output, int code)
{
    if (output->code == NC_NOERR)
        output->code = code;
}

static bool agree(const struct hc_output *output, enum hc_status status, GError **error)
{
    if (output->code != NC_NOERR)
        hc_fail(error, status, "%s: cannot write it: %s", output->path, ncmpi_strerror(output->code));
    return hc_job_agree(error);
}

static void put_text(struct hc_output *output, int variable, const char *name, const char *text)
{
    if (text)
        note(output, ncmpi_put_att_text(output->file, variable, name, (MPI_Offset)strlen(text), text));
}

static int define_coordinate(struct hc_output *output, int axis, MPI_Offset length, const char *units, int *dimension)
{
    static const char *const long_names[] = {"x of the cell's centre", "y of the cell's centre",
                                             "z of the cell's centre", "time"};
    int variable = 0;
    note(output, ncmpi_def_dim(output->file, coordinates[axis], length, dimension));
    note(output, ncmpi_def_var(output->file, coordinates[axis], NC_DOUBLE, 1, dimension, &variable));
    put_text(output, variable, "long_name", long_names[axis]);
    put_text(output, variable, "units", units);
    put_text(output, variable, "axis", (const char *[]){"X", "Y", "Z", "T"}[axis]);
    return variable;
}

static void define(struct hc_output *output, const struct hc_output_layout *layout, int axes[3])
{
    put_text(output, NC_GLOBAL, "Conventions", "CF-1.8");
    put_text(output, NC_GLOBAL, "source", PACKAGE_STRING);
    for (const char *const *attribute = layout->attributes; attribute && *attribute; attribute += 2)
        put_text(output, NC_GLOBAL, attribute[0], attribute[1]);

    int dimensions[4];
    output->time = define_coordinate(output, 3, NC_UNLIMITED, layout->time_units, &dimensions[0]);
    if (strstr(layout->time_units, " since ")) {
        put_text(output, output->time, "standard_name", "time");
        put_text(output, output->time, "calendar", "standard");
    }
    for (int axis = 2; axis >= 0; axis--)
        axes[axis] = define_coordinate(output, axis, layout->cells[axis], layout->length_units, &dimensions[3 - axis]);
    put_text(output, axes[2], "positive", "up");

    g_auto(GStrv) names = hc_output_legal_names(layout->variables, layout->variable_count);
    output->first_variable = axes[0] + 1;
    for (int i = 0; i < layout->variable_count; i++) {
        int variable = 0;
        note(output, ncmpi_def_var(output->file, names[i], layout->precision == HC_SINGLE ? NC_FLOAT : NC_DOUBLE, 4,
                                   dimensions, &variable));
        put_text(output, variable, "long_name", layout->variables[i].name);
        put_text(output, variable, "standard_name", layout->variables[i].standard_name);
        put_text(output, variable, "units", layout->variables[i].units);
    }
    note(output, ncmpi_enddef(output->file));
}

static void write_coordinate(struct hc_output *output, const struct hc_output_layout *layout, int axis, int variable)
{
    const MPI_Offset start = 0, count = hc_job.rank == 0 ? layout->cells[axis] : 0;
    g_autofree double *centres = g_new(double, count + 1);
    for (int i = 0; i < count; i++)
        centres[i] = layout->origin[axis] + (i + 0.5) * layout->spacing[axis];
    note(output, ncmpi_put_vara_double_all(output->file, variable, &start, &count, centres));
}

struct hc_output *hc_output_open(const char *path, const struct hc_output_layout *layout, GError **error)
{
    const double variable_bytes =
        (layout->precision == HC_SINGLE ? 4. : 8.) * layout->cells[0] * layout->cells[1] * layout->cells[2];
    struct hc_output *output = g_new(struct hc_output, 1);
    *output = (struct hc_output){.path = g_strdup(path),
                                 .file = -1,
                                 .variable_count = layout->variable_count,
                                 .type = layout->precision == HC_SINGLE ? MPI_FLOAT : MPI_DOUBLE};
    if (hc_job.rank == 0)
        hc_staged_begin(&output->staged, path, variable_bytes * layout->variable_count * layout->records, error);
    if (hc_job_agree(error)) {
        /* More programs read CDF-2 than CDF-5, but a record of one of its variables must stay under 4 GiB. */
        const int format = variable_bytes <= 0x1p32 - 4 ? NC_64BIT_OFFSET : NC_64BIT_DATA;
        g_autofree char *staged = hc_job_share_text(output->staged.path, 0);

        note(output, ncmpi_create(hc_job.world, staged, NC_CLOBBER | format, MPI_INFO_NULL, &output->file));
    }
    if (!*error && agree(output, HC_BAD_INPUT, error)) {
        int axes[3];
        define(output, layout, axes);
        for (int axis = 0; axis < 3 && agree(output, HC_BAD_INPUT, error); axis++)
            write_coordinate(output, layout, axis, axes[axis]);
    }
    if (agree(output, HC_BAD_INPUT, error))
        return output;
    hc_output_close(output, error);
    return NULL;
}

static void write_variable(struct hc_output *output, const struct hc_tiles *tiles, int variable,
                           hc_output_values *values, void *context)
{
    for (const struct hc_tile *tile = tiles->own; tile < tiles->own + tiles->count; tile++) {
        const struct hc_box box = tile->box;
        const MPI_Offset start[] = {output->records, box.origin[2], box.origin[1], box.origin[0]};
        const MPI_Offset count[] = {1, box.cells[2], box.cells[1], box.cells[0]};
        note(output,
             ncmpi_iput_vara(output->file, output->first_variable + variable, start, count,
                             values(tile, variable, context), (MPI_Offset)hc_box_cells(box), output->type, NULL));
    }
    note(output, ncmpi_wait_all(output->file, NC_REQ_ALL, NULL, NULL));
}

bool hc_output_write(struct hc_output *output, double time, const struct hc_tiles *tiles, int first, int count,
                     hc_output_values *values, void *context, GError **error)
{
    /* Ranks that are early sleep here, and do not spin inside PnetCDF. */
    if (!hc_job_agree(error))
        return false;
    if (first == 0) {
        const MPI_Offset one = hc_job.rank == 0;
        note(output, ncmpi_put_vara_double_all(output->file, output->time, &output->records, &one, &time));
    }
    for (int variable = first; variable < first + count; variable++)
        write_variable(output, tiles, variable, values, context);
    if (!agree(output, HC_FAILED, error))
        return false;
    output->records += first + count == output->variable_count;
    return true;
}

bool hc_output_close(struct hc_output *output, GError **error)
{
    if (!output)
        return hc_job_agree(error);
    if (output->file >= 0)
        note(output, ncmpi_close(output->file));
    if (agree(output, HC_FAILED, error) && hc_job.rank == 0)
        hc_staged_commit(&output->staged, error);

    const bool keep = *error && (*error)->code == HC_FAILED && output->records > 1 && output->staged.path;
    if (keep) {
        g_autoptr(GError) cause = g_steal_pointer(error);
        hc_fail(error, HC_FAILED, "%s\nThe %lld records so far are in %s", cause->message, (long long)output->records,
                output->staged.path);
    }
    hc_staged_clear(&output->staged, keep);
    g_free(output->path);
    g_free(output);
    return hc_job_agree(error);
}
