#include "runtime/calibration.h"

#include <fcntl.h>
#include <ftw.h>
#include <sys/file.h>
#include <unistd.h>

#include <glib/gstdio.h>

static int open_in(const char *folder, const char *name, int flags)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return open(path, flags | O_CLOEXEC, 0600);
}

bool hc_calibration_open(struct hc_calibration *calibration, const char *key, GError **error)
{
    /* StarPU builds its paths in 256 bytes. */
    enum { LONGEST_FOLDER = 200 };
    g_autofree char *name = g_strconcat(g_get_host_name(), "-", key, NULL);
    char *folder = g_build_filename(g_get_user_cache_dir(), "hetchem", "calibration", name, NULL);
    int lock = -1;
    if (strlen(folder) <= LONGEST_FOLDER && g_mkdir_with_parents(folder, 0700) == 0)
        lock = open_in(folder, "lock", O_RDWR | O_CREAT);
    if (lock < 0) {
        g_free(folder);
        g_autoptr(GError) cause = NULL;
        *calibration = (struct hc_calibration){g_dir_make_tmp("hetchem-XXXXXX", &cause), true, true, -1};
        return !cause || hc_fail(error, HC_BAD_INPUT,
                                 "StarPU needs a folder to write in; set TMPDIR or XDG_CACHE_HOME: %s", cause->message);
    }
    flock(lock, LOCK_EX);
    g_autofree char *mark = g_build_filename(folder, "complete", NULL);
    *calibration = (struct hc_calibration){folder, false, !g_file_test(mark, G_FILE_TEST_EXISTS), lock};
    if (!calibration->missing)
        hc_calibration_commit(calibration, false);
    return true;
}

void hc_calibration_commit(struct hc_calibration *calibration, bool complete)
{
    if (calibration->lock < 0)
        return;
    const int mark = complete ? open_in(calibration->folder, "complete", O_WRONLY | O_CREAT) : -1;
    if (mark >= 0)
        close(mark);
    flock(calibration->lock, LOCK_UN);
    close(calibration->lock);
    calibration->lock = -1;
}

static int remove_entry(const char *path, const struct stat *status G_GNUC_UNUSED, int type G_GNUC_UNUSED,
                        struct FTW *place G_GNUC_UNUSED)
{
    return g_remove(path);
}

void hc_calibration_close(struct hc_calibration *calibration)
{
    if (calibration->folder && calibration->temporary)
        nftw(calibration->folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    g_clear_pointer(&calibration->folder, g_free);
}
