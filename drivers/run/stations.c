#include "drivers/run/stations.h"

#include <math.h>
#include <unistd.h>

#include "codelets/snapshot.h"
#include "formats/dates.h"
#include "runtime/job.h"

enum { MOST_VALUES = 1 << 24, TAIL_BYTES = 4096 };

/* How a checkpoint knows the table again. */
enum { MARK_TIME, MARK_SITES, MARK_BYTES, MARK_TAIL, MARK_ITEMS };

static int values_per_site(const struct hc_stations *stations)
{
    return (int)stations->selection->species->len + 1;
}

static const struct hc_site *site_at(const struct hc_stations *stations, guint index)
{
    return &g_array_index(stations->sites.inside, struct hc_site, index);
}

bool hc_stations_read(struct hc_stations *stations, const struct hc_case *setting, const struct hc_air *air,
                      const struct hc_selection *selection, const char *output, GError **error)
{
    const struct hc_yaml *node = hc_tree_find(setting->tree, "output/stations");
    *stations = (struct hc_stations){selection, .every = setting->step, .time = NAN};
    if (!node)
        return true;
    const struct hc_keys keys = hc_keys_open(node->kind == HC_YAML_MAP ? node : NULL, "stations",
                                             (const char *[]){"file", "ignore", "every", "output", NULL}, error);
    hc_read_measures(hc_key(&keys, "every"), "every", "s", HC_POSITIVE, 1, &stations->every, error);
    stations->sites.ignored = hc_key(&keys, "ignore");
    const char *path = hc_yaml_text(hc_key(&keys, "output"), NULL, error);
    if (!hc_sites_read(&stations->sites, keys.map ? hc_yaml_require(node, "file", error) : node, air, error))
        return false;
    if ((double)stations->sites.inside->len * values_per_site(stations) > MOST_VALUES)
        return hc_yaml_refuse(error, node, "stations times species may be at most %d", MOST_VALUES);
    stations->path = path ? g_strdup(path) : hc_table_beside(output, "stations");
    return true;
}

static bool holds(struct hc_box box, const struct hc_site *site)
{
    const int x = site->column[HC_X] - box.origin[HC_X], y = site->column[HC_Y] - box.origin[HC_Y];
    return x >= 0 && x < box.cells[HC_X] && y >= 0 && y < box.cells[HC_Y];
}

static void place_probes(struct hc_stations *stations, const struct hc_tile *tile, GError **error)
{
    const struct hc_simulation *simulation = stations->simulation;
    const GArray *species = stations->selection->species;
    const struct hc_shape shape = hc_tile_shape(tile, simulation->advector.fields);
    const struct hc_air_view view = hc_air_view(simulation->air, 0);
    g_autoptr(GArray) probes = g_array_new(FALSE, FALSE, sizeof(struct hc_probe));
    for (guint s = 0; s < stations->sites.inside->len; s++) {
        const struct hc_site *site = site_at(stations, s);
        if (!holds(tile->box, site))
            continue;
        const int z = hc_layer_at(&view, site->column, site->heights[0]);
        for (guint i = 0; i <= species->len; i++) {
            const int field = i < species->len ? HC_FIRST_TRACER + g_array_index(species, int, i)
                                               : hc_simulation_density_field(simulation);
            const size_t offset = hc_cell_offset(shape, field, site->column[HC_X] - tile->box.origin[HC_X],
                                                 site->column[HC_Y] - tile->box.origin[HC_Y], z);
            g_array_append_vals(probes, &(struct hc_probe){(int64_t)offset, 0}, 1);
        }
    }
    hc_air_release(&view);
    if (probes->len)
        hc_store_create(&stations->probes[tile->index], probes->len * sizeof(struct hc_probe), probes->data, error);
}

static bool fail_to_write(const struct hc_stations *stations, enum hc_status status, GError **error)
{
    return hc_fail(error, status, "%s: cannot write it: %s", stations->path, g_strerror(errno));
}

static void begin_table(struct hc_stations *stations, GError **error)
{
    if (!hc_staged_begin(&stations->staged, stations->path, 0, error))
        return;
    stations->stream = fopen(stations->staged.path, "w+e");
    if (!stations->stream) {
        fail_to_write(stations, HC_BAD_INPUT, error);
        return;
    }
    fputs("time,seconds,station", stations->stream);
    for (guint i = 0; i < stations->selection->species->len; i++) {
        fputc(',', stations->stream);
        hc_csv_write_text(stations->stream, hc_selection_variable(stations->selection, (int)i).name);
    }
    fputc('\n', stations->stream);
}

/* Takes the digest, and gives 48 of its bits. */
static double abridge(GChecksum *digest)
{
    g_autofree char *start = g_strndup(g_checksum_get_string(digest), 12);
    g_checksum_free(digest);
    return (double)g_ascii_strtoull(start, NULL, 16);
}

static double digest_of_sites(const struct hc_stations *stations)
{
    GChecksum *digest = hc_digest_new();
    for (guint i = 0; i < stations->selection->species->len; i++) {
        hc_digest_text(digest, hc_selection_variable(stations->selection, (int)i).name);
        hc_digest_text(digest, hc_selection_variable(stations->selection, (int)i).units);
    }
    for (guint s = 0; s < stations->sites.inside->len; s++) {
        const struct hc_site *site = site_at(stations, s);
        hc_digest_text(digest, hc_site_text(&stations->sites, site, HC_SITE_NAME));
        hc_digest_numbers(digest, (double[]){site->column[HC_X], site->column[HC_Y], site->heights[0]}, 3);
    }
    return abridge(digest);
}

/* Of what comes just before that place in the file; -1 if it is not there. */
static double digest_of_tail(FILE *stream, double bytes)
{
    guchar tail[TAIL_BYTES];
    const ssize_t length = (ssize_t)CLAMP(bytes, 0, TAIL_BYTES);
    if (pread(fileno(stream), tail, length, (off_t)bytes - length) != length)
        return -1;
    GChecksum *digest = hc_digest_new();
    g_checksum_update(digest, tail, length);
    return abridge(digest);
}

/* Later rows go when the next are written. */
static void continue_table(struct hc_stations *stations, const struct hc_checkpoint *checkpoint, GError **error)
{
    double mark[MARK_ITEMS] = {0};
    const bool marked = hc_checkpoint_get(checkpoint, "stations", mark, MARK_ITEMS, NULL);
    stations->stream = fopen(stations->path, "r+e");
    if (!stations->stream)
        fail_to_write(stations, HC_BAD_INPUT, error);
    else if (!marked || mark[MARK_SITES] != digest_of_sites(stations) ||
             mark[MARK_TAIL] != digest_of_tail(stations->stream, mark[MARK_BYTES]) ||
             fseeko(stations->stream, (off_t)mark[MARK_BYTES], SEEK_SET) != 0)
        hc_fail(error, HC_BAD_INPUT,
                "%s: the restart cannot continue it, since the checkpoint's run did not write it, or had other "
                "stations or species; move it",
                stations->path);
    stations->time = mark[MARK_TIME];
}

bool hc_stations_open(struct hc_stations *stations, const struct hc_simulation *simulation,
                      const struct hc_checkpoint *checkpoint, GError **error)
{
    if (!stations->path)
        return true;
    const struct hc_tiles *tiles = simulation->tiles;
    stations->simulation = simulation;
    stations->probes = g_new0(struct hc_store, tiles->count + 1);
    hc_tiles_attach(tiles, (struct hc_attachment){(void **)&stations->probes, sizeof *stations->probes, 0, 1});
    for (int i = 0; i < tiles->count && !*error; i++)
        place_probes(stations, &tiles->own[i], error);
    if (hc_job.rank == 0 && checkpoint->saved && g_file_test(stations->path, G_FILE_TEST_EXISTS))
        continue_table(stations, checkpoint, error);
    else if (hc_job.rank == 0)
        begin_table(stations, error);
    const double time = hc_job_max(isnan(stations->time) ? -1 : stations->time);
    stations->time = time < 0 ? NAN : time;
    return hc_job_agree(error);
}

bool hc_stations_submit(struct hc_stations *stations, double time, GError **error)
{
    if (!stations->path || time == stations->time)
        return true;
    if (!hc_stations_flush(stations, error))
        return false;
    const struct hc_advector *advector = &stations->simulation->advector;
    for (int i = 0; i < advector->tiles->count; i++)
        if (stations->probes[i].memory)
            hc_probes_submit(advector->isa, advector->precision, &advector->tiles->own[i], &stations->probes[i]);
    stations->time = time;
    stations->pending = true;
    return true;
}

static void collect(const struct hc_stations *stations, const struct hc_tile *tile, double *values)
{
    const struct hc_probe *probe = hc_store_acquire(&stations->probes[tile->index]);
    for (guint s = 0; s < stations->sites.inside->len; s++)
        for (int i = 0; holds(tile->box, site_at(stations, s)) && i < values_per_site(stations); i++)
            values[(size_t)s * values_per_site(stations) + i] = probe++->value;
    hc_store_release(&stations->probes[tile->index]);
}

static void write_rows(const struct hc_stations *stations, double *values)
{
    const int species = values_per_site(stations) - 1;
    struct hc_date_text date = hc_spell_date(stations->simulation->setting->date + stations->time);
    g_strdelimit(date.text, " ", 'T');
    for (guint s = 0; s < stations->sites.inside->len; s++, values += species + 1) {
        const char *name = hc_site_text(&stations->sites, site_at(stations, s), HC_SITE_NAME);
        g_autofree char *number = g_strdup_printf("%zu", site_at(stations, s)->row + 1);
        fprintf(stations->stream, "%s,%.15g,", date.text, stations->time);
        hc_csv_write_text(stations->stream, *name ? name : number);
        for (int i = 0; i < species; i++)
            values[i] *= stations->selection->in_ppb ? 1e9 : values[species];
        fputc(species ? ',' : '\n', stations->stream);
        hc_csv_write_numbers(stations->stream, values, species);
    }
}

/* It also drops what an earlier run wrote past this place. */
static bool write_through(const struct hc_stations *stations, GError **error)
{
    FILE *stream = stations->stream;
    return (fflush(stream) == 0 && !ferror(stream) && ftruncate(fileno(stream), ftello(stream)) == 0) ||
           fail_to_write(stations, HC_FAILED, error);
}

bool hc_stations_flush(struct hc_stations *stations, GError **error)
{
    if (!stations->pending)
        return true;
    stations->pending = false;
    const struct hc_tiles *tiles = stations->simulation->tiles;
    const int count = (int)stations->sites.inside->len * values_per_site(stations);
    g_autofree double *values = g_new0(double, count);
    for (int i = 0; i < tiles->count; i++)
        if (stations->probes[i].memory)
            collect(stations, &tiles->own[i], values);
    hc_job_reduce(values, count, MPI_UINT64_T, MPI_BOR); /* one rank has each, and the others zeros */
    if (hc_tasks_check(error) && hc_job.rank == 0) {
        write_rows(stations, values);
        write_through(stations, error);
    }
    return hc_job_agree(error);
}

static void put_in_place(struct hc_stations *stations, GError **error)
{
    if (!write_through(stations, error))
        return;
    if (fsync(fileno(stations->stream)) != 0)
        fail_to_write(stations, HC_FAILED, error);
    else if (stations->staged.path)
        hc_staged_commit(&stations->staged, error);
}

bool hc_stations_save(struct hc_stations *stations, struct hc_checkpoint *checkpoint, GError **error)
{
    if (!stations->path || !hc_stations_flush(stations, error))
        return !*error;
    double mark[MARK_ITEMS] = {0};
    if (hc_job.rank == 0) {
        put_in_place(stations, error);
        mark[MARK_TIME] = stations->time;
        mark[MARK_SITES] = digest_of_sites(stations);
        mark[MARK_BYTES] = (double)ftello(stations->stream);
        mark[MARK_TAIL] = digest_of_tail(stations->stream, mark[MARK_BYTES]);
    }
    hc_job_reduce(mark, MARK_ITEMS, MPI_UINT64_T, MPI_BOR);
    hc_checkpoint_put(checkpoint, "stations", mark, MARK_ITEMS);
    return hc_job_agree(error);
}

bool hc_stations_finish(struct hc_stations *stations, GError **error)
{
    if (hc_stations_flush(stations, error) && stations->stream)
        put_in_place(stations, error);
    return hc_job_agree(error);
}

void hc_stations_clear(struct hc_stations *stations)
{
    g_clear_pointer(&stations->stream, fclose);
    hc_staged_clear(&stations->staged, false);
    for (int i = 0; stations->probes && i < stations->simulation->tiles->count; i++)
        hc_store_destroy(&stations->probes[i]);
    g_clear_pointer(&stations->probes, g_free);
    g_clear_pointer(&stations->path, g_free);
    hc_sites_clear(&stations->sites);
}
