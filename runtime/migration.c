#include "runtime/migration.h"

#include <starpu_mpi.h>

#include "runtime/job.h"
#include "runtime/memory.h"

/* A tile that this rank has before the move, after it, or both. */
struct journey {
    int number, from, to;
    int old_index, new_index;
};

struct migration {
    struct hc_tiles *tiles;
    GArray *journeys;
    int count;     /* of this rank's tiles afterwards */
    char **arrays; /* for each attachment, the items afterwards */
};

static const struct hc_attachment *attachment_at(const struct hc_tiles *tiles, guint index)
{
    return &g_array_index(tiles->attachments, struct hc_attachment, index);
}

static struct hc_store *stores_in(const struct hc_attachment *attachment, void *items, int index)
{
    return (struct hc_store *)((char *)items + index * attachment->item_bytes + attachment->first_store);
}

double hc_migration_bytes(const struct hc_tiles *tiles, const int *owners)
{
    double bytes = 0;
    for (guint a = 0; a < tiles->attachments->len; a++) {
        const struct hc_attachment *attachment = attachment_at(tiles, a);
        for (int i = 0; i < tiles->count; i++)
            for (int s = 0; s < attachment->stores && owners[tiles->own[i].number] != hc_job.rank; s++)
                bytes += (double)stores_in(attachment, *attachment->items, i)[s].bytes;
    }
    return bytes;
}

static void plan(struct migration *migration, const int *owners)
{
    const struct hc_tiling *tiling = migration->tiles->tiling;
    for (int number = 0, old_index = 0; number < tiling->count; number++) {
        const struct journey journey = {number, tiling->owners[number], owners[number], old_index, migration->count};
        if (journey.from == hc_job.rank || journey.to == hc_job.rank)
            g_array_append_val(migration->journeys, journey);
        old_index += journey.from == hc_job.rank;
        migration->count += journey.to == hc_job.rank;
    }
}

/* The items themselves go as bytes. Those that arrive tell the sizes of their stores. */
static char *carry_items(const struct migration *migration, const struct hc_attachment *attachment)
{
    const int bytes = (int)attachment->item_bytes;
    char *before = *attachment->items, *after = g_malloc0_n(migration->count + 1, bytes);
    g_autofree MPI_Request *requests = g_new(MPI_Request, migration->journeys->len + 1);
    int waiting = 0;
    for (guint j = 0; j < migration->journeys->len; j++) {
        const struct journey journey = g_array_index(migration->journeys, struct journey, j);
        const size_t from = (size_t)journey.old_index * bytes, to = (size_t)journey.new_index * bytes;
        if (journey.from == journey.to)
            memcpy(after + to, before + from, bytes);
        else if (journey.from == hc_job.rank)
            MPI_Isend(before + from, bytes, MPI_BYTE, journey.to, 0, hc_job.world, &requests[waiting++]);
        else
            MPI_Irecv(after + to, bytes, MPI_BYTE, journey.from, 0, hc_job.world, &requests[waiting++]);
    }
    MPI_Waitall(waiting, requests, MPI_STATUSES_IGNORE);
    return after;
}

/* A store that leaves or arrives, under the tag that both ranks give it. */
struct crossing {
    struct hc_store *store;
    size_t bytes;
    int peer;
    bool arrives;
    starpu_mpi_tag_t tag;
};

static GArray *list_crossings(const struct migration *migration)
{
    struct hc_tiles *tiles = migration->tiles;
    GArray *crossings = g_array_new(FALSE, FALSE, sizeof(struct crossing));
    for (guint a = 0; a < tiles->attachments->len; a++) {
        const struct hc_attachment *attachment = attachment_at(tiles, a);
        for (int s = 0; s < attachment->stores; s++, tiles->exchanges++) {
            for (guint j = 0; j < migration->journeys->len; j++) {
                const struct journey journey = g_array_index(migration->journeys, struct journey, j);
                const bool arrives = journey.from != hc_job.rank;
                struct hc_store *store = s + (arrives ? stores_in(attachment, migration->arrays[a], journey.new_index)
                                                      : stores_in(attachment, *attachment->items, journey.old_index));
                const struct crossing crossing = {store, store->bytes, arrives ? journey.from : journey.to, arrives,
                                                  hc_tiles_tag(tiles, journey.number, 0)};
                if (journey.from != journey.to && store->bytes)
                    g_array_append_val(crossings, crossing);
                if (arrives)
                    *store = (struct hc_store){0};
            }
        }
    }
    return crossings;
}

static bool carry_stores(const GArray *crossings)
{
    const struct crossing *first = (void *)crossings->data, *end = first + crossings->len;
    g_autoptr(GError) error = NULL;
    double arriving = 0;
    for (const struct crossing *crossing = first; crossing < end; crossing++)
        arriving += crossing->arrives ? (double)crossing->bytes : 0;
    hc_memory_check(arriving, "the move", &error);
    for (const struct crossing *crossing = first; crossing < end && !error; crossing++)
        if (crossing->arrives)
            hc_store_create(crossing->store, crossing->bytes, NULL, &error);

    const bool possible = hc_job_agree(&error);
    for (const struct crossing *crossing = first; crossing < end && possible; crossing++)
        (crossing->arrives ? starpu_mpi_irecv_detached : starpu_mpi_isend_detached)(
            crossing->store->handle, crossing->peer, crossing->tag, MPI_COMM_WORLD, NULL, NULL);
    for (const struct crossing *crossing = first; crossing < end && possible; crossing++) {
        if (crossing->arrives) {
            hc_store_acquire(crossing->store);
            hc_store_release(crossing->store);
        }
    }
    hc_tasks_wait();
    for (const struct crossing *crossing = first; crossing < end; crossing++)
        if (crossing->arrives != possible)
            hc_store_destroy(crossing->store);
    return possible;
}

bool hc_migrate(struct hc_tiles *tiles, const int *owners)
{
    g_autoptr(GArray) journeys = g_array_new(FALSE, FALSE, sizeof(struct journey));
    g_autofree char **arrays = g_new(char *, tiles->attachments->len);
    struct migration migration = {tiles, journeys, 0, arrays};
    plan(&migration, owners);
    for (guint a = 0; a < tiles->attachments->len; a++)
        arrays[a] = carry_items(&migration, attachment_at(tiles, a));
    g_autoptr(GArray) crossings = list_crossings(&migration);
    const bool moved = carry_stores(crossings);

    for (guint a = 0; a < tiles->attachments->len; a++) {
        void **items = attachment_at(tiles, a)->items;
        g_free(moved ? *items : arrays[a]);
        *items = moved ? arrays[a] : *items;
    }
    if (!moved)
        return false;
    tiles->count = migration.count;
    for (int i = 0; i < tiles->count; i++)
        tiles->own[i].index = i;
    memcpy(tiles->tiling->owners, owners, tiles->tiling->count * sizeof *owners);
    return true;
}
