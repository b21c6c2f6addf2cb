#include "formats/staged.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <glib/gstdio.h>

char *hc_resolve_path(const char *path)
{
    char resolved[PATH_MAX];
    if (realpath(path, resolved))
        return g_strdup(resolved);
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *name = g_path_get_basename(path);
    return realpath(folder, resolved) ? g_build_filename(resolved, name, NULL) : g_strdup(path);
}

bool hc_same_file(const char *one, const char *other)
{
    if (!one || !other)
        return false;
    GStatBuf a, b;
    if (g_stat(one, &a) == 0 && g_stat(other, &b) == 0)
        return a.st_dev == b.st_dev && a.st_ino == b.st_ino;
    g_autofree char *first = hc_resolve_path(one);
    g_autofree char *second = hc_resolve_path(other);
    return g_str_equal(first, second);
}

bool hc_cannot_write(const char *path, enum hc_status status, GError **error)
{
    return hc_fail(error, status, "%s: cannot write it: %s", path, g_strerror(errno));
}

bool hc_staged_begin(struct hc_staged *staged, const char *destination, double bytes, GError **error)
{
    GStatBuf existing;
    const bool exists = g_stat(destination, &existing) == 0;
    if (!*destination)
        return hc_fail(error, HC_BAD_INPUT, "the name of a file to write is empty");
    if (!exists && errno != ENOENT)
        return hc_cannot_write(destination, HC_BAD_INPUT, error);
    if (exists ? !S_ISREG(existing.st_mode) : g_str_has_suffix(destination, "/"))
        return hc_fail(error, HC_BAD_INPUT, "%s: cannot write it: it is not an ordinary file", destination);
    if (exists && g_access(destination, W_OK) != 0)
        return hc_cannot_write(destination, HC_BAD_INPUT, error);

    g_autofree char *target = hc_resolve_path(destination);
    g_autofree char *folder = g_path_get_dirname(target);
    g_autofree char *path = g_build_filename(folder, "hetchem-XXXXXX.part", NULL);
    const int file = g_mkstemp_full(path, O_WRONLY | O_CLOEXEC, 0666);
    if (file < 0)
        return hc_cannot_write(destination, HC_BAD_INPUT, error);
    if (exists)
        fchmod(file, (existing.st_mode & 0777) | S_IRUSR | S_IWUSR);
    struct statvfs disk;
    const double room = fstatvfs(file, &disk) == 0 && disk.f_blocks ? (double)disk.f_bavail * disk.f_frsize : bytes;
    close(file);
    *staged = (struct hc_staged){g_steal_pointer(&target), g_steal_pointer(&path)};
    if (bytes <= room)
        return true;
    hc_staged_clear(staged, false);
    return hc_fail(error, HC_BAD_INPUT, "%s: it will take %.3g GB, and its disk has %.3g GB free", destination,
                   bytes / 1e9, room / 1e9);
}

bool hc_staged_check(const char *destination, double bytes, GError **error)
{
    struct hc_staged staged = {0};
    const bool possible = hc_staged_begin(&staged, destination, bytes, error);
    hc_staged_clear(&staged, false);
    return possible;
}

static char *fixed_stage(const char *destination)
{
    g_autofree char *target = hc_resolve_path(destination);
    return g_strconcat(target, ".part", NULL);
}

bool hc_staged_check_again(const char *destination, double bytes, GError **error)
{
    g_autofree char *path = fixed_stage(destination);
    GStatBuf stale;
    return hc_staged_check(destination, bytes - (g_lstat(path, &stale) == 0 ? 512. * stale.st_blocks : 0), error);
}

bool hc_staged_begin_again(struct hc_staged *staged, const char *destination, GError **error)
{
    if (!hc_staged_begin(staged, destination, 0, error))
        return false;
    char *path = fixed_stage(destination);
    /* If that name cannot be had, the random one serves. */
    if (g_rename(staged->path, path) == 0) {
        g_free(staged->path);
        staged->path = g_steal_pointer(&path);
    }
    g_free(path);
    return true;
}

bool hc_staged_commit(struct hc_staged *staged, GError **error)
{
    GStatBuf existing;
    if (g_stat(staged->destination, &existing) == 0)
        g_chmod(staged->path, (existing.st_mode & 0777) | S_IRUSR | S_IWUSR);
    if (g_rename(staged->path, staged->destination) != 0)
        return hc_cannot_write(staged->destination, HC_FAILED, error);
    g_clear_pointer(&staged->path, g_free);

    g_autofree char *name = g_path_get_dirname(staged->destination);
    const int folder = open(name, O_RDONLY | O_CLOEXEC);
    if (folder >= 0) {
        fsync(folder);
        close(folder);
    }
    return true;
}

void hc_staged_clear(struct hc_staged *staged, bool keep)
{
    if (staged->path && !keep)
        g_unlink(staged->path);
    g_clear_pointer(&staged->path, g_free);
    g_clear_pointer(&staged->destination, g_free);
}
