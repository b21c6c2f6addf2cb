#include "drivers/files/destination.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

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

/* A nameless file in the destination's folder: it shows that the folder takes files, and no signal leaves it behind. */
static FILE *open_spool(const char *file)
{
    g_autofree char *name = g_strconcat(file, ".XXXXXX", NULL);
    const int descriptor = g_mkstemp(name);
    if (descriptor < 0)
        return NULL;
    unlink(name);
    return fdopen(descriptor, "w");
}

bool hc_destination_open(struct hc_destination *destination, const char *path, GError **error)
{
    *destination = (struct hc_destination){.stream = stdout, .name = "the standard output", .mode = 0666};
    if (!path || g_str_equal(path, "-"))
        return true;
    struct stat file;
    destination->name = path;
    destination->existed = stat(path, &file) == 0;
    destination->stream = destination->existed ? standard_stream(&file) : NULL;
    if (destination->stream)
        return true;
    if (!destination->existed && *path) {
        destination->file = g_strdup(path);
    } else if (!destination->existed || !S_ISREG(file.st_mode)) {
        destination->stream = fopen(path, "w");
    } else if (access(path, W_OK) == 0) {
        destination->file = realpath(path, NULL);
        destination->mode = (int)file.st_mode & 0777;
    }
    if (destination->file)
        destination->stream = open_spool(destination->file);
    return destination->stream || hc_refuse(error, HC_NOWHERE, "cannot write '%s': %s", path, g_strerror(errno));
}

bool hc_destination_commit(struct hc_destination *destination, GError **error)
{
    g_autoptr(GError) cause = NULL;
    if (fflush(destination->stream) != 0 || ferror(destination->stream)) {
        g_set_error_literal(&cause, HC_ERROR, HC_FAILED, g_strerror(errno));
    } else if (destination->file) {
        g_autoptr(GMappedFile) spool = g_mapped_file_new_from_fd(fileno(destination->stream), FALSE, &cause);
        if (spool)
            g_file_set_contents_full(destination->file, g_mapped_file_get_contents(spool),
                                     (gssize)g_mapped_file_get_length(spool), G_FILE_SET_CONTENTS_CONSISTENT,
                                     destination->mode, &cause);
        if (!cause && destination->existed)
            chmod(destination->file, destination->mode); /* the umask may have narrowed it */
    }
    if (cause)
        g_set_error(error, HC_ERROR, HC_FAILED, "cannot write %s: %s", destination->name, cause->message);
    return !cause;
}

void hc_destination_close(struct hc_destination *destination)
{
    if (destination->stream && destination->stream != stdout && destination->stream != stderr)
        fclose(destination->stream);
    g_free(destination->file);
    *destination = (struct hc_destination){0};
}
