#include "model/session.h"

#include <math.h>
#include <stdio.h>

#include "base/number.h"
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

bool hc_parse_cells(const char *name, const char *text, void *cells, GError **error)
{
    int sizes[3];
    const int count = parse_sizes(text, sizes);
    if (count != 1 && count != 3)
        return hc_fail(error, HC_BAD_INPUT, "%s needs N or NXxNYxNZ, each from 1 to %d; not '%s'", name,
                       MOST_CELLS_ALONG, text);
    for (int axis = 0; axis < 3; axis++)
        ((double *)cells)[axis] = sizes[axis];
    return true;
}

static bool parse_tile(const char *name, const char *text, void *value, GError **error)
{
    int *tile = value;
    tile[2] = 0;
    const int count = parse_sizes(text, tile);
    bool valid = count > 0;
    for (int axis = 0; axis < count; axis++)
        valid = valid && tile[axis] >= HC_TILE_GRAIN;
    return valid || hc_fail(error, HC_BAD_INPUT, "%s needs N, NXxNY or NXxNYxNZ, each from %d to %d; not '%s'", name,
                            HC_TILE_GRAIN, MOST_CELLS_ALONG, text);
}

static bool parse_priorities(const char *name, const char *text, void *none, GError **error)
{
    int choice = 0;
    const bool valid = hc_parse_choice(name, text, (const char *[]){"halos", "none", NULL}, &choice, error);
    *(bool *)none = choice;
    return valid;
}

/* None of these changes the answer. */
#define AT(member) offsetof(struct hc_session, member), .may_change = true

const struct hc_option hc_grid_options[] = {
    {"runtime/tile", "tile", "N", "Cells along each side of a task's tile: N, or NXxNY", HC_OPTION_PARSED, AT(tile),
     .parse = parse_tile},
    {"output/file", "output", "FILE", "The netCDF file to write, or none", HC_OPTION_OUTPUT, AT(output)},
    {"runtime/report", "report", "FILE", "Write counts and times as JSON", HC_OPTION_OUTPUT, AT(report)},
    {"runtime/trace", "trace", "FILE", "Write every task's times, for Perfetto", HC_OPTION_OUTPUT, AT(trace)},
    {"runtime/balance", "balance", "HOW", "Move tiles by the ranks' speeds", HC_OPTION_CHOICE, AT(balancing),
     .choices = (const char *const[]){"measured", "counted", "off", NULL}},
    {NULL, "tuning", "FILE", "The scheduler, tiles and workers that `hetchem tune` saves", HC_OPTION_TEXT, AT(tuning)},
    {NULL, "print-case", NULL, "Print the case as it would run, and stop", HC_OPTION_SWITCH, AT(print_case)},
    {0},
};

const struct hc_option hc_runtime_options[] = {
    {"runtime/cpus", "cpus", "N", "The most cores for a rank (all that it is given)", HC_OPTION_INTEGER,
     AT(workers.most[HC_CPU]), .most = MOST_WORKERS},
    {"runtime/gpus", "gpus", "N", "The most CUDA GPUs for a rank (all that it is given)", HC_OPTION_INTEGER,
     AT(workers.most[HC_CUDA]), .most = MOST_WORKERS},
    {"runtime/opencl", "opencl", "N", "The most OpenCL devices for a rank (0)", HC_OPTION_INTEGER,
     AT(workers.most[HC_OPENCL]), .most = MOST_WORKERS},
    {"runtime/scheduler", "scheduler", "NAME", "StarPU's policy; `hetchem devices` lists them", HC_OPTION_TEXT,
     AT(workers.scheduler)},
    {NULL, "priorities", "NAME", "Which tasks go first: halos or none (halos)", HC_OPTION_PARSED,
     AT(workers.no_priorities), .parse = parse_priorities},
    {NULL, "dmda-alpha", "W", "The weight that dmda gives a task's own time (1)", HC_OPTION_NUMBER,
     AT(workers.dmda_weights[0]), .range = HC_POSITIVE},
    {NULL, "dmda-beta", "W", "The weight that dmda gives its transfers (1)", HC_OPTION_NUMBER,
     AT(workers.dmda_weights[1]), .range = HC_POSITIVE},
    {NULL, "quiet", NULL, "Print only errors", HC_OPTION_SWITCH, AT(quiet)},
    {0},
};

bool hc_session_init(struct hc_session *session, gint64 started, GError **error)
{
    *session = (struct hc_session){.workers.most = {HC_AS_GIVEN, HC_AS_GIVEN, HC_AS_GIVEN}, .started = started};
    struct hc_error refusal;
    return hc_error_import(hc_isa_choose(&session->isa, &refusal), &refusal, error);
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

int hc_session_end(GError *error)
{
    const int status = hc_job_agree(&error) ? HC_OK : error->code;
    if (error && hc_job.rank == 0)
        fprintf(stderr, "%s\n", error->message);
    fflush(stdout);
    g_clear_error(&error);
    hc_tasks_stop();
    hc_workers_stop();
    hc_job_stop();
    return status;
}
