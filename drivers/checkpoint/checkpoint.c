#include "drivers/checkpoint/checkpoint.h"

#include <stdio.h>

#include "base/number.h"
#include "drivers/checkpoint/format.h"
#include "formats/staged.h"
#include "runtime/job.h"

#define NODE_BYTES_PER_SECOND 50e6 /* a slow file system: the guess until a checkpoint has been timed */

/* Seconds, or [DAYS-]HOURS:MINUTES:SECONDS as batch systems write it. */
static bool parse_wall_limit(const char *text, double *seconds, GError **error)
{
    g_auto(GStrv) parts =
        g_regex_split_simple("^(?:([0-9]{1,4})-)?([0-9]{1,6}):([0-5][0-9]):([0-5][0-9])$", text, 0, 0);
    *seconds = 0;
    if (g_strv_length(parts) > 1)
        for (int i = 1; i <= 4; i++)
            *seconds = *seconds * (i == 2 ? 24 : 60) + g_ascii_strtod(parts[i], NULL);
    else if (!hc_parse_number("--wall-limit", text, seconds, NULL))
        *seconds = 0;
    return *seconds > 0 ||
           hc_fail(error, HC_BAD_INPUT, "--wall-limit needs seconds or [D-]H:MM:SS, above 0; not '%s'", text);
}

static gboolean set_option(const char *option, const char *text, gpointer data, GError **error)
{
    struct hc_checkpoint *checkpoint = data;
    if (g_str_equal(option, "--wall-limit"))
        return parse_wall_limit(text, &checkpoint->schedule.wall_limit, error);
    if (g_str_equal(option, "--checkpoint-every"))
        return hc_parse_positive(option, text, &checkpoint->schedule.every, error);
    char **path = g_str_equal(option, "--restart") ? &checkpoint->restart : &checkpoint->path;
    g_free(*path);
    *path = g_strdup(text);
    return *text || hc_fail(error, HC_BAD_INPUT, "%s needs the name of a file", option);
}

void hc_checkpoint_add_options(struct hc_checkpoint *checkpoint, GOptionContext *context)
{
    static const GOptionEntry entries[] = {
        {"checkpoint", 0, G_OPTION_FLAG_FILENAME, G_OPTION_ARG_CALLBACK, set_option,
         "Save the state at the end, on SIGUSR1, and on SIGTERM, which also stops the run", "FILE"},
        {"checkpoint-every", 0, 0, G_OPTION_ARG_CALLBACK, set_option, "Also save it at this interval of simulated time",
         "T"},
        {"wall-limit", 0, 0, G_OPTION_ARG_CALLBACK, set_option, "Save it and stop within this time on the clock",
         "S|H:MM:SS"},
        {"restart", 0, G_OPTION_FLAG_FILENAME, G_OPTION_ARG_CALLBACK, set_option,
         "Go on from a checkpoint, and continue the output", "FILE"},
        {0},
    };
    GOptionGroup *group =
        g_option_group_new("restart", "Restart Options:", "Show the options for restarts", checkpoint, NULL);
    g_option_group_add_entries(group, entries);
    g_option_context_add_group(context, group);
}

static bool session_writes(const struct hc_session *session, const char *path)
{
    return hc_same_file(path, session->output) || hc_same_file(path, session->report) ||
           hc_same_file(path, session->trace);
}

static bool check_options(const struct hc_checkpoint *checkpoint, GError **error)
{
    const struct hc_session *session = checkpoint->session;
    if (!checkpoint->path && (checkpoint->schedule.every > 0 || checkpoint->schedule.wall_limit > 0))
        return hc_fail(error, HC_BAD_INPUT, "%s needs --checkpoint FILE",
                       checkpoint->schedule.every > 0 ? "--checkpoint-every" : "--wall-limit");
    const char *const files[] = {checkpoint->path, checkpoint->restart};
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++)
        if (session_writes(session, files[i]))
            return hc_fail(error, HC_BAD_INPUT,
                           "%s: a checkpoint needs another file than --output, --report and --trace", files[i]);
    return hc_job.rank > 0 || ((!session->output || hc_staged_check(session->output, 0, error)) &&
                               (!checkpoint->path || hc_staged_check(checkpoint->path, 0, error)));
}

bool hc_checkpoint_spares(const struct hc_checkpoint *checkpoint, const char *input, GError **error)
{
    const bool replaced = session_writes(checkpoint->session, input) || hc_same_file(input, checkpoint->path);
    return !replaced || !g_file_test(input, G_FILE_TEST_EXISTS) ||
           hc_fail(error, HC_BAD_INPUT, "%s: the run reads this file, and so will not write over it", input);
}

/* Returns the record, or NULL. */
static GKeyFile *open_saved(struct hc_ncfile *file, const char *path, GError **error)
{
    if (hc_ncfile_open(file, path, HC_NC_READ, HC_BAD_INPUT, error))
        return hc_format_read_record(file, error);
    if (file->code < 0) {
        g_clear_error(error);
        hc_fail(error, HC_BAD_INPUT, "%s: it is not a checkpoint, or it is damaged (%s)", file->name,
                ncmpi_strerror(file->code));
    }
    return NULL;
}

bool hc_checkpoint_begin(struct hc_checkpoint *checkpoint, const char *command, GError **error)
{
    checkpoint->record = g_key_file_new();
    checkpoint->arrays = g_array_new(FALSE, FALSE, sizeof(struct hc_kept));
    hc_setting_text(checkpoint->record, "command", command);
    if (checkpoint->path)
        hc_schedule_start(&checkpoint->schedule, checkpoint->session->started);
    check_options(checkpoint, error);
    if (hc_job_agree(error) && checkpoint->restart) {
        checkpoint->source.name = checkpoint->restart;
        checkpoint->saved = open_saved(&checkpoint->source, checkpoint->restart, error);
    }
    return hc_job_agree(error);
}

void hc_checkpoint_clear(struct hc_checkpoint *checkpoint)
{
    hc_schedule_stop(&checkpoint->schedule);
    hc_ncfile_close(&checkpoint->source);
    g_clear_pointer(&checkpoint->record, g_key_file_unref);
    g_clear_pointer(&checkpoint->saved, g_key_file_unref);
    g_clear_pointer(&checkpoint->arrays, g_array_unref);
    g_clear_pointer(&checkpoint->path, g_free);
    g_clear_pointer(&checkpoint->restart, g_free);
}

void hc_checkpoint_keep(struct hc_checkpoint *checkpoint, struct hc_kept kept)
{
    kept.name = g_intern_string(kept.name);
    g_array_append_val(checkpoint->arrays, kept);
}

void hc_checkpoint_keep_fields(struct hc_checkpoint *checkpoint, struct hc_kept kept, const char *prefix,
                               const char *const *names, int count)
{
    for (int i = 0; i < count; i++, kept.field++) {
        g_autofree char *name = g_strconcat(prefix, names[i], NULL);
        kept.name = name;
        hc_checkpoint_keep(checkpoint, kept);
    }
}

bool hc_checkpoint_start(struct hc_checkpoint *checkpoint, const struct hc_tiles *tiles, GError **error)
{
    double bytes = 0;
    for (guint i = 0; i < checkpoint->arrays->len; i++)
        bytes += (double)hc_kept_bytes(&g_array_index(checkpoint->arrays, struct hc_kept, i), tiles);
    checkpoint->schedule.write_seconds = bytes * hc_job.node_ranks / hc_job.ranks / NODE_BYTES_PER_SECOND;

    if (checkpoint->saved)
        hc_settings_compare(checkpoint->record, checkpoint->saved, checkpoint->restart, error);
    if (checkpoint->path && hc_job.rank == 0)
        hc_staged_check_again(checkpoint->path, bytes, error);
    if (hc_job_agree(error) && checkpoint->saved)
        hc_format_read_arrays(&checkpoint->source, checkpoint->arrays, tiles, true, error);
    hc_ncfile_close(&checkpoint->source);
    return hc_job_agree(error);
}

bool hc_checkpoint_continue_output(struct hc_checkpoint *checkpoint, const struct hc_tiles *tiles,
                                   struct hc_output *output, GError **error)
{
    if (!checkpoint->saved || !output)
        return true;
    const struct hc_output_mark mark = {g_key_file_get_int64(checkpoint->saved, "output", "records", NULL),
                                        g_key_file_get_uint64(checkpoint->saved, "output", "checksum", NULL)};
    if (!hc_output_continue(output, mark, tiles, error))
        return false;
    if (hc_output_records(output) == 0)
        hc_session_note(checkpoint->session, "note: there is no %s to continue, so it will begin at the checkpoint",
                        checkpoint->session->output);
    return true;
}

void hc_checkpoint_put(struct hc_checkpoint *checkpoint, const char *name, const double *values, size_t count)
{
    if (count)
        g_key_file_set_double_list(checkpoint->record, "state", name, (double *)values, count);
}

bool hc_checkpoint_get(const struct hc_checkpoint *checkpoint, const char *name, double *values, size_t count,
                       GError **error)
{
    gsize found = 0;
    g_autofree double *saved = g_key_file_get_double_list(checkpoint->saved, "state", name, &found, NULL);
    if (saved && found == count)
        memcpy(values, saved, count * sizeof *values);
    return found == count || hc_fail(error, HC_BAD_INPUT, "%s: the checkpoint lacks its %s", checkpoint->restart, name);
}

/* MPI-IO does not report every write that fails. */
static bool read_back(const struct hc_checkpoint *checkpoint, const char *path, const struct hc_tiles *tiles,
                      GError **error)
{
    struct hc_ncfile file = {.name = checkpoint->path};
    g_autoptr(GError) cause = NULL;
    g_autoptr(GKeyFile) record = open_saved(&file, path, &cause);
    if (hc_job_agree(&cause))
        hc_format_read_arrays(&file, checkpoint->arrays, tiles, false, &cause);
    hc_ncfile_close(&file);
    return !cause ||
           hc_fail(error, HC_FAILED, "%s: the new checkpoint does not read back as it was written; check the disk",
                   checkpoint->path);
}

static bool write_staged(struct hc_checkpoint *checkpoint, const char *path, const struct hc_tiles *tiles,
                         GError **error)
{
    struct hc_ncfile file = {.name = checkpoint->path};
    if (hc_ncfile_open(&file, path, HC_NC_CREATE_CDF5, HC_FAILED, error))
        hc_format_write(&file, checkpoint->record, checkpoint->arrays, tiles, error);
    hc_ncfile_close(&file);
    return hc_ncfile_agree(&file, HC_FAILED, error) && read_back(checkpoint, path, tiles, error);
}

/* The output takes its name before the checkpoint does, so a checkpoint never counts on records that are not there. */
bool hc_checkpoint_write(struct hc_checkpoint *checkpoint, const struct hc_tiles *tiles, struct hc_output *output,
                         GError **error)
{
    const gint64 started = g_get_monotonic_time();
    const struct hc_output_mark mark = output ? hc_output_mark(output, tiles) : (struct hc_output_mark){0};
    g_key_file_set_int64(checkpoint->record, "output", "records", mark.records);
    g_key_file_set_uint64(checkpoint->record, "output", "checksum", mark.checksum);

    struct hc_staged staged = {0};
    if (hc_job.rank == 0 && !hc_staged_begin_again(&staged, checkpoint->path, error))
        (*error)->code = HC_FAILED;
    if (hc_job_agree(error) && write_staged(checkpoint, staged.path, tiles, error) &&
        (!output || hc_output_publish(output, error)) && hc_job.rank == 0)
        hc_staged_commit(&staged, error);
    hc_staged_clear(&staged, false);

    checkpoint->schedule.write_seconds = 1e-6 * (double)(g_get_monotonic_time() - started);
    checkpoint->schedule.voted += g_get_monotonic_time() - started;
    return hc_job_agree(error);
}

void hc_checkpoint_tell_stop(const struct hc_checkpoint *checkpoint, const char *moment)
{
    if (hc_job.rank == 0 && checkpoint->session->stopped_by)
        fprintf(stderr, "stopped at %s by %s; --restart %s goes on from there\n", moment,
                g_str_equal(checkpoint->schedule.stopped_by, "SIGTERM") ? "SIGTERM" : "--wall-limit", checkpoint->path);
}
