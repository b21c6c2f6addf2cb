#include "drivers/session.h"

#include <math.h>
#include <stdio.h>

#include "base/number.h"
#include "formats/staged.h"
#include "runtime/job.h"
#include "runtime/memory.h"

enum {
    MOST_CELLS_ALONG = 1 << 20,
    MOST_TILES = 1 << 22,
    MOST_WORKERS = 1 << 16,
    MOST_TRACED_TASKS = 10000000, /* about 1 GB of text */
    /* The sides of default tiles. Halos are 3/8 of a tile of the shortest side, and the longest still suits a cache. */
    SHORTEST_SIDE = 16,
    LONGEST_SIDE = 32,
    LIBRARY_BYTES = 32 << 20 /* what MPI, netCDF and a solver take once the work has begun */
};

/* "N", or sizes joined by x. Returns how many there are, or 0. */
static int parse_sizes(const char *text, int sizes[3])
{
    g_auto(GStrv) parts = g_strsplit_set(text, "xX", 4);
    const int count = (int)g_strv_length(parts);
    for (int axis = 0; axis < count; axis++) {
        gint64 size;
        if (axis == 3 || !g_ascii_string_to_signed(parts[axis], 10, 1, MOST_CELLS_ALONG, &size, NULL))
            return 0;
        sizes[axis] = (int)size;
    }
    if (count == 1)
        sizes[1] = sizes[2] = sizes[0];
    return count;
}

bool hc_parse_tile(const char *text, int tile[3])
{
    tile[2] = 0;
    const int count = parse_sizes(text, tile);
    bool valid = count > 0;
    for (int axis = 0; axis < count; axis++)
        valid = valid && tile[axis] >= HC_TILE_GRAIN;
    return valid;
}

bool hc_parse_workers(const char *text, int *most)
{
    gint64 count = 0;
    const bool valid = g_ascii_string_to_signed(text, 10, 0, MOST_WORKERS, &count, NULL);
    *most = (int)count;
    return valid;
}

static gboolean set_grid_option(const char *option, const char *text, gpointer data, GError **error)
{
    struct hc_session *session = data;
    if (g_str_equal(option, "--balance"))
        return hc_parse_choice(option, text, (const char *[]){"measured", "counted", "off", NULL},
                               (int *)&session->balancing, error);
    if (g_str_equal(option, "--tile"))
        return hc_parse_tile(text, session->tile) ||
               hc_fail(error, HC_BAD_INPUT, "--tile needs N, NXxNY or NXxNYxNZ, each from %d to %d; not '%s'",
                       HC_TILE_GRAIN, MOST_CELLS_ALONG, text);
    const int count = parse_sizes(text, session->cells);
    return count == 1 || count == 3 ||
           hc_fail(error, HC_BAD_INPUT, "-n needs N or NXxNYxNZ, each from 1 to %d; not '%s'", MOST_CELLS_ALONG, text);
}

static gboolean set_path(const char *option, const char *text, gpointer data, GError **error G_GNUC_UNUSED)
{
    struct hc_session *session = data;
    char **path = g_str_equal(option, "--report")  ? &session->report
                  : g_str_equal(option, "--trace") ? &session->trace
                                                   : &session->output;
    g_free(*path);
    *path = g_str_equal(text, "none") || g_str_equal(text, "/dev/null") ? NULL : g_strdup(text);
    return TRUE;
}

static gboolean set_worker_option(const char *option, const char *text, gpointer data, GError **error)
{
    struct hc_worker_options *workers = data;
    if (g_str_equal(option, "--scheduler")) {
        workers->scheduler = g_intern_string(text);
        return TRUE;
    }
    if (g_str_has_prefix(option, "--dmda"))
        return hc_parse_positive(option, text, &workers->dmda_weights[g_str_equal(option, "--dmda-beta")], error);
    if (g_str_equal(option, "--priorities")) {
        int choice = 0;
        const bool valid = hc_parse_choice(option, text, (const char *[]){"halos", "none", NULL}, &choice, error);
        workers->no_priorities = choice;
        return valid;
    }
    const enum hc_worker_kind kind = g_str_equal(option, "--cpus")   ? HC_CPU
                                     : g_str_equal(option, "--gpus") ? HC_CUDA
                                                                     : HC_OPENCL;
    return hc_parse_workers(text, &workers->most[kind]) ||
           hc_fail(error, HC_BAD_INPUT, "%s needs a whole number from 0 to %d, not '%s'", option, MOST_WORKERS, text);
}

void hc_session_add_grid_options(struct hc_session *session, GOptionContext *context)
{
    static const GOptionEntry entries[] = {
        {"grid", 'n', 0, G_OPTION_ARG_CALLBACK, set_grid_option, "Cells along each axis: N, or NXxNYxNZ", "N"},
        {"tile", 0, 0, G_OPTION_ARG_CALLBACK, set_grid_option, "Cells along each side of a task's tile: N, or NXxNY",
         "N"},
        {"output", 0, G_OPTION_FLAG_FILENAME, G_OPTION_ARG_CALLBACK, set_path, "The netCDF file to write, or none",
         "FILE"},
        {"report", 0, G_OPTION_FLAG_FILENAME, G_OPTION_ARG_CALLBACK, set_path, "Write counts and times as JSON",
         "FILE"},
        {"trace", 0, G_OPTION_FLAG_FILENAME, G_OPTION_ARG_CALLBACK, set_path, "Write every task's times, for Perfetto",
         "FILE"},
        {"balance", 0, 0, G_OPTION_ARG_CALLBACK, set_grid_option,
         "Move tiles by the ranks' speeds: measured (the default), counted or off", "HOW"},
        {0},
    };
    GOptionGroup *group = g_option_group_new("grid", "Grid Options:", "Show the grid's options", session, NULL);
    g_option_group_add_entries(group, entries);
    g_option_context_add_group(context, group);
}

static void add_runtime_options(struct hc_session *session, GOptionContext *context)
{
    const GOptionEntry entries[] = {
        {"cpus", 0, 0, G_OPTION_ARG_CALLBACK, set_worker_option, "The most cores for a rank (all that it is given)",
         "N"},
        {"gpus", 0, 0, G_OPTION_ARG_CALLBACK, set_worker_option, "The most CUDA GPUs for a rank (all that it is given)",
         "N"},
        {"opencl", 0, 0, G_OPTION_ARG_CALLBACK, set_worker_option, "The most OpenCL devices for a rank (0)", "N"},
        {"scheduler", 0, 0, G_OPTION_ARG_CALLBACK, set_worker_option, "StarPU's policy; `hetchem devices` lists them",
         "NAME"},
        {"priorities", 0, 0, G_OPTION_ARG_CALLBACK, set_worker_option,
         "Which tasks go first: halos (the default) or none", "NAME"},
        {"dmda-alpha", 0, 0, G_OPTION_ARG_CALLBACK, set_worker_option,
         "The weight that dmda gives a task's own time (1)", "W"},
        {"dmda-beta", 0, 0, G_OPTION_ARG_CALLBACK, set_worker_option, "The weight that dmda gives its transfers (1)",
         "W"},
        {"quiet", 0, 0, G_OPTION_ARG_NONE, &session->quiet, "Print only errors", NULL},
        {"help", 'h', 0, G_OPTION_ARG_NONE, &session->help, "Show these options", NULL},
        {0},
    };
    session->workers.most[HC_CPU] = session->workers.most[HC_CUDA] = session->workers.most[HC_OPENCL] = HC_AS_GIVEN;
    GOptionGroup *group =
        g_option_group_new("runtime", "Runtime Options:", "Show the runtime's options", &session->workers, NULL);
    g_option_group_add_entries(group, entries);
    g_option_context_add_group(context, group);
    /* GLib would print the help on every rank, and exit. */
    g_option_context_set_help_enabled(context, FALSE);
}

bool hc_session_check_files(const struct hc_session *session, GError **error)
{
    if (hc_same_file(session->output, session->report))
        return hc_fail(error, HC_BAD_INPUT, "%s: --output and --report need different files", session->report);
    if (hc_same_file(session->trace, session->output) || hc_same_file(session->trace, session->report))
        return hc_fail(error, HC_BAD_INPUT, "%s: --trace needs a file of its own", session->trace);
    return hc_job.rank > 0 || session->help ||
           ((!session->report || hc_staged_check(session->report, 0, error)) &&
            (!session->trace || hc_staged_check(session->trace, 0, error)));
}

static bool read_command_line(struct hc_session *session, GOptionContext *context, int *argc, char ***argv,
                              int most_arguments, GError **error)
{
    g_autoptr(GError) cause = NULL;
    if (!g_option_context_parse(context, argc, argv, &cause))
        return hc_fail(error, HC_BAD_INPUT, "%s%s", cause->message,
                       cause->domain == G_OPTION_ERROR ? "; --help lists the options" : "");
    if (*argc > 1 + most_arguments)
        return hc_fail(error, HC_BAD_INPUT, "'%s' is not a command or an option; `hetchem --help` lists them",
                       (*argv)[1 + most_arguments]);
    struct hc_error refusal;
    if (!hc_error_import(hc_isa_choose(&session->isa, &refusal), &refusal, error))
        return false;
    return hc_session_check_files(session, error);
}

bool hc_session_begin(struct hc_session *session, GOptionContext *context, int *argc, char ***argv, int most_arguments,
                      GError **error)
{
    session->started = g_get_monotonic_time();
    add_runtime_options(session, context);
    if (hc_job_start(error))
        read_command_line(session, context, argc, argv, most_arguments, error);
    if (!hc_job_agree(error))
        return false;
    if (session->help && hc_job.rank == 0) {
        g_autofree char *help = g_option_context_get_help(context, FALSE, NULL);
        fputs(help, stdout);
    }
    return !session->help;
}

bool hc_session_start_workers(const struct hc_session *session, const char *label, GError **error)
{
    if (!hc_workers_start(&session->workers, error))
        return false;
    g_autofree char *full_label = g_strconcat(label, " ", hc_isa_name(session->isa), NULL);
    hc_tasks_start(full_label);
    if (session->trace)
        hc_tasks_trace(MOST_TRACED_TASKS / hc_job.ranks);
    if (hc_workers.advice)
        hc_session_note(session, "note: %s", hc_workers.advice);
    return true;
}

static double padded_cells(const int cells[3])
{
    double count = 1;
    for (int axis = 0; axis < 3; axis++)
        count *= ceil((double)cells[axis] / HC_TILE_GRAIN) * HC_TILE_GRAIN;
    return count;
}

/* A thin grid, such as a tube, needs longer tiles for tasks of the same size. */
static int longest_side(struct hc_grid grid)
{
    for (int side = LONGEST_SIDE;; side *= 2) {
        const int cells[3] = {MIN(grid.cells[0], side), MIN(grid.cells[1], side), MIN(grid.cells[2], side)};
        if (2 * padded_cells(cells) > pow(LONGEST_SIDE, 3) || side >= MOST_CELLS_ALONG)
            return side;
    }
}

static void choose_tile_size(const struct hc_session *session, struct hc_grid grid, bool whole_columns,
                             double cell_bytes, int size[3])
{
    int workers = hc_workers.count;
    hc_job_reduce(&workers, 1, MPI_INT, MPI_SUM);
    for (int longest = whole_columns ? LONGEST_SIDE : longest_side(grid); longest >= HC_TILE_GRAIN; longest /= 2) {
        hc_tiling_choose_size(grid, whole_columns, SHORTEST_SIDE, longest, workers, size);
        if (2 * padded_cells(size) * cell_bytes < HC_MOST_STORE_BYTES)
            break;
    }
    for (int axis = 0; axis < (whole_columns ? 2 : 3); axis++)
        if (session->tile[axis])
            size[axis] = session->tile[axis];
}

/* The faces that a tile may have packed at once: two, across its shortest side. */
static double halo_cells(const struct hc_tiling *tiling, struct hc_box box)
{
    double most = 0;
    for (int axis = 0; axis < 3; axis++)
        if (tiling->along[axis] > 1 || tiling->grid.periodic[axis])
            most = fmax(most, padded_cells(box.cells) * 2 * HC_TILE_GRAIN / box.cells[axis]);
    return most;
}

static bool check_tiles(const struct hc_tiles *tiles, double cell_bytes, const char *what, GError **error)
{
    double cells = 0;
    for (int i = 0; i < tiles->count; i++) {
        const struct hc_box box = tiles->own[i].box;
        cells += padded_cells(box.cells) + halo_cells(tiles->tiling, box);
        if (padded_cells(box.cells) * cell_bytes > HC_MOST_STORE_BYTES)
            hc_fail(error, HC_BAD_INPUT, "a tile of %dx%dx%d cells would pass the limit of 2 GiB; use a smaller --tile",
                    box.cells[0], box.cells[1], box.cells[2]);
    }
    return hc_job_agree(error) && hc_memory_check(cells * cell_bytes + (tiles->count ? LIBRARY_BYTES : 0), what, error);
}

struct hc_tiles *hc_session_make_tiles(const struct hc_session *session, const bool periodic[3], bool whole_columns,
                                       double cell_bytes, GError **error)
{
    const int *cells = session->cells;
    const struct hc_grid grid = {{cells[0], cells[1], cells[2]}, {periodic[0], periodic[1], periodic[2]}};
    g_autofree char *what = g_strdup_printf("a grid of %dx%dx%d cells", cells[0], cells[1], cells[2]);
    int size[3];
    choose_tile_size(session, grid, whole_columns, cell_bytes, size);
    if (hc_tiling_count(grid, size) > MOST_TILES) {
        if (hc_memory_check(padded_cells(cells) * cell_bytes / hc_job.ranks, what, error))
            hc_fail(error, HC_BAD_INPUT, "%s would have over %d tiles; use a larger --tile", what, MOST_TILES);
        return NULL;
    }
    struct hc_tiles *tiles = hc_tiles_new(grid, size);
    if (!check_tiles(tiles, cell_bytes, what, error))
        g_clear_pointer(&tiles, hc_tiles_free);
    else if (tiles->idle_ranks)
        hc_session_note(session, "note: %d of the %d ranks are idle, since the grid makes only %d tile%s",
                        tiles->idle_ranks, hc_job.ranks, tiles->tiling->count, tiles->tiling->count == 1 ? "" : "s");
    return tiles;
}

void hc_session_note(const struct hc_session *session, const char *format, ...)
{
    if (hc_job.rank > 0 || session->quiet)
        return;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *line = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    fprintf(stderr, "%s\n", line);
}

int hc_session_end(struct hc_session *session, GError *error)
{
    const int status = hc_job_agree(&error) ? HC_OK : error->code;
    if (error && hc_job.rank == 0)
        fprintf(stderr, "%s\n", error->message);
    fflush(stdout);
    g_clear_error(&error);
    hc_tasks_stop();
    hc_workers_stop();
    hc_job_stop();
    g_free(session->output);
    g_free(session->report);
    g_free(session->trace);
    return status;
}
