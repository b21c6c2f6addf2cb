#include "formats/destination.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

#include "formats/staged.h"

static bool same_inode(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

/* /dev/stdout may lead to a file that the shell has opened, which must be continued and not replaced. */
static FILE *standard_stream(const struct stat *file)
{
    struct stat standard;
    if (fstat(STDOUT_FILENO, &standard) == 0 && same_inode(file, &standard))
        return stdout;
    return fstat(STDERR_FILENO, &standard) == 0 && same_inode(file, &standard) ? stderr : NULL;
}

/* A staged file without its name, so that no signal leaves it behind. */
static FILE *open_spool(const char *path, GError **error)
{
    struct hc_staged staged = {0};
    FILE *spool = NULL;
    if (hc_staged_begin(&staged, path, 0, error) && !(spool = fopen(staged.path, "w+e")))
        hc_cannot_write(path, HC_BAD_INPUT, error);
    hc_staged_clear(&staged, false);
    return spool;
}

bool hc_destination_open(struct hc_destination *destination, const char *path, GError **error)
{
    *destination = (struct hc_destination){.stream = stdout, .name = "the standard output"};
    if (!path || g_str_equal(path, "-"))
        return true;
    struct stat file;
    const bool exists = stat(path, &file) == 0;
    *destination = (struct hc_destination){.stream = exists ? standard_stream(&file) : NULL, .name = path};
    if (destination->stream)
        return true;
    if (exists && !S_ISREG(file.st_mode))
        return (destination->stream = fopen(path, "we")) || hc_cannot_write(path, HC_BAD_INPUT, error);
    destination->spooled = true;
    destination->replaces = exists;
    return (destination->stream = open_spool(path, error)) != NULL;
}

static bool put_in_place(const struct hc_destination *destination, GError **error)
{
    struct hc_staged staged = {0};
    g_autoptr(GError) cause = NULL;
    g_autoptr(GMappedFile) spool = g_mapped_file_new_from_fd(fileno(destination->stream), FALSE, &cause);
    const bool placed =
        spool && hc_staged_begin(&staged, destination->name, 0, error) &&
        g_file_set_contents_full(staged.path, g_mapped_file_get_contents(spool),
                                 (gssize)g_mapped_file_get_length(spool), G_FILE_SET_CONTENTS_DURABLE, 0666, &cause) &&
        hc_staged_commit(&staged, error);
    hc_staged_clear(&staged, false);
    if (cause)
        hc_fail(error, HC_FAILED, "%s: cannot write it: %s", destination->name, cause->message);
    if (!placed && error)
        (*error)->code = HC_FAILED; /* the path was sound when it was opened */
    return placed;
}

bool hc_destination_commit(struct hc_destination *destination, GError **error)
{
    if (fflush(destination->stream) != 0 || ferror(destination->stream))
        return hc_cannot_write(destination->name, HC_FAILED, error);
    return !destination->spooled || put_in_place(destination, error);
}

void hc_destination_close(struct hc_destination *destination)
{
    if (destination->stream && destination->stream != stdout && destination->stream != stderr)
        fclose(destination->stream);
    *destination = (struct hc_destination){0};
}

bool hc_write_text(const char *path, const char *text, GError **error)
{
    struct hc_destination destination;
    bool written = hc_destination_open(&destination, path, error);
    if (written) {
        fputs(text, destination.stream);
        written = hc_destination_commit(&destination, error);
    }
    hc_destination_close(&destination);
    return written;
}
