/* hetchem plot: hands over to the Python package, which is in the source tree or installed with the program. */
#include <errno.h>
#include <stdbool.h>
#include <stdio.h>
#include <unistd.h>

#include <glib.h>
#include <hetchem/status.h>

#include "drivers/commands.h"

/* The package's folder takes the place of the working one, whose files must not stand in for modules. */
#define OWN_PATH "import sys; sys.path[:] = [sys.argv.pop(1), *filter(None, sys.path)]; "

/* A program in its build folder uses the source tree. An installed one may have been moved with its prefix. */
static char *find_package(void)
{
    g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *folder = g_path_get_dirname(program ? program : "/");
    g_autofree char *configured = g_build_filename(folder, "config.status", NULL);
    const char *const places[] = {g_file_test(configured, G_FILE_TEST_EXISTS) ? HC_SOURCE_DIR "/bindings/python"
                                                                              : "../share/hetchem/python",
                                  HC_DATA_DIR "/python"};
    for (size_t i = 0; i < G_N_ELEMENTS(places); i++) {
        g_autofree char *place = g_build_filename(g_path_is_absolute(places[i]) ? "/" : folder, places[i], NULL);
        g_autofree char *command = g_build_filename(place, "hetchem", "plot", "command.py", NULL);
        if (g_file_test(command, G_FILE_TEST_EXISTS))
            return g_steal_pointer(&place);
    }
    return NULL;
}

static bool can_plot(const char *python, const char *package)
{
    const char *test = OWN_PATH "from importlib.util import find_spec; "
                                "sys.exit(sys.version_info < (3, 11) or "
                                "not all(map(find_spec, ('matplotlib', 'netCDF4', 'xarray'))))";
    int status;
    return g_spawn_sync(NULL, (char **)(const char *[]){python, "-c", test, package, NULL}, NULL,
                        G_SPAWN_SEARCH_PATH | G_SPAWN_STDERR_TO_DEV_NULL, NULL, NULL, NULL, NULL, &status, NULL) &&
           g_spawn_check_wait_status(status, NULL);
}

int hc_command_plot(int argc, char **argv)
{
    g_autofree char *package = find_package();
    if (!package) {
        fputs("the plotting code is not in " HC_DATA_DIR "/python; run `make install`\n", stderr);
        return HC_FAILED;
    }
    /* A user's own Python often hides the system's, which is the one that Debian's packages serve. */
    const char *chosen = g_getenv("HETCHEM_PYTHON");
    const char *const candidates[] = {chosen ? chosen : "python3", chosen ? NULL : "/usr/bin/python3", NULL};
    for (const char *const *python = candidates; *python; python++) {
        if (!can_plot(*python, package))
            continue;
        g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
        g_strv_builder_add_many(builder, *python, "-B", "-c", OWN_PATH "import hetchem.plot.__main__", package, NULL);
        for (int i = 1; i < argc; i++)
            g_strv_builder_add(builder, argv[i]);
        g_auto(GStrv) command = g_strv_builder_end(builder);
        execvp(command[0], command);
        fprintf(stderr, "cannot run %s: %s\n", *python, g_strerror(errno));
        return HC_FAILED;
    }
    fprintf(stderr,
            "hetchem plot needs Python 3.11 or later with matplotlib, netCDF4 and xarray, which %s is not. Install "
            "them (Debian: python3-matplotlib python3-netcdf4 python3-xarray), or name a Python in HETCHEM_PYTHON\n",
            candidates[0]);
    return HC_BAD_INPUT;
}
