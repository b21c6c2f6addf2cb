#include "runtime/migration.h"

#include <starpu_mpi.h>

#include "runtime/job.h"
#include "runtime/memory.h"

/* A tile that this rank has before the move, after it, or both. */
struct journey {
    int number, from, to;
    int old_index, new_index;
};

/* A store that leaves or arrives. */
struct crossing {
    struct hc_store store;
    struct journey journey;
    guint attachment;
    int place; /* among the item's stores */
    size_t bytes;
};

struct hc_migration {
    struct hc_tiles *tiles;
    GArray *journeys, *crossings;
    int count; /* of this rank's tiles afterwards */
    int *owners;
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

static void plan(struct hc_migration *migration)
{
    const int *owners = migration->owners;
    const struct hc_tiling *tiling = migration->tiles->tiling;
    for (int number = 0, old_index = 0; number < tiling->count; number++) {
        const struct journey journey = {number, tiling->owners[number], owners[number], old_index, migration->count};
        if (journey.from == hc_job.rank || journey.to == hc_job.rank)
            g_array_append_val(migration->journeys, journey);
        old_index += journey.from == hc_job.rank;
        migration->count += journey.to == hc_job.rank;
    }
}

static bool arrives(const struct crossing *crossing)
{
    return crossing->journey.to == hc_job.rank;
}

static int peer_of(struct journey journey)
{
    return journey.to == hc_job.rank ? journey.from : journey.to;
}

/* Both ranks list their messages to each other in the same order, so these need no tag. */
static void post(GArray *requests, struct journey journey, void *data, size_t bytes)
{
    MPI_Request request;
    if (journey.to == hc_job.rank)
        MPI_Irecv(data, (int)bytes, MPI_BYTE, journey.from, 0, hc_job.world, &request);
    else
        MPI_Isend(data, (int)bytes, MPI_BYTE, journey.to, 0, hc_job.world, &request);
    g_array_append_val(requests, request);
}

static void wait_for_each(GArray *requests)
{
    for (guint i = 0; i < requests->len; i++)
        hc_job_wait(&g_array_index(requests, MPI_Request, i));
}

static void list_crossings(struct hc_migration *migration)
{
    for (guint a = 0; a < migration->tiles->attachments->len; a++) {
        const struct hc_attachment *attachment = attachment_at(migration->tiles, a);
        for (guint j = 0; j < migration->journeys->len; j++) {
            const struct journey journey = g_array_index(migration->journeys, struct journey, j);
            for (int place = 0; place < attachment->stores && journey.from != journey.to; place++) {
                struct crossing crossing = {.journey = journey, .attachment = a, .place = place};
                if (!arrives(&crossing))
                    crossing.store = stores_in(attachment, *attachment->items, journey.old_index)[place];
                crossing.bytes = crossing.store.bytes;
                g_array_append_val(migration->crossings, crossing);
            }
        }
    }
}

/* Collective. Learns the sizes of the stores that will arrive, and creates them. */
static bool make_room(struct crossing *first, struct crossing *end)
{
    g_autoptr(GArray) requests = g_array_new(FALSE, FALSE, sizeof(MPI_Request));
    for (struct crossing *crossing = first; crossing < end; crossing++)
        post(requests, crossing->journey, &crossing->bytes, sizeof crossing->bytes);
    wait_for_each(requests);

    g_autoptr(GError) error = NULL;
    double arriving = 0;
    for (const struct crossing *crossing = first; crossing < end; crossing++)
        arriving += arrives(crossing) ? (double)crossing->bytes : 0;
    hc_memory_check(arriving, "the move", &error);
    for (struct crossing *crossing = first; crossing < end && !error; crossing++)
        if (arrives(crossing) && crossing->bytes)
            hc_store_create(&crossing->store, crossing->bytes, NULL, &error);
    if (hc_job_agree(&error))
        return true;
    for (struct crossing *crossing = first; crossing < end; crossing++)
        if (arrives(crossing))
            hc_store_destroy(&crossing->store);
    return false;
}

/* Each of a tile's stores takes the tag of one exchange. StarPU holds a send back until the store's last task ends. */
static void send_stores(struct hc_tiles *tiles, const struct crossing *first, const struct crossing *end)
{
    for (guint a = 0; a < tiles->attachments->len; a++)
        for (int place = 0; place < attachment_at(tiles, a)->stores; place++, tiles->exchanges++)
            for (const struct crossing *crossing = first; crossing < end; crossing++)
                if (crossing->attachment == a && crossing->place == place && crossing->bytes)
                    (arrives(crossing) ? starpu_mpi_irecv_detached : starpu_mpi_isend_detached)(
                        crossing->store.handle, peer_of(crossing->journey),
                        hc_tiles_tag(tiles, crossing->journey.number, 0), MPI_COMM_WORLD, NULL, NULL);
}

static void free_migration(struct hc_migration *migration)
{
    g_array_unref(migration->journeys);
    g_array_unref(migration->crossings);
    g_free(migration->owners);
    g_free(migration);
}

struct hc_migration *hc_migration_begin(struct hc_tiles *tiles, const int *owners)
{
    struct hc_migration *migration = g_new(struct hc_migration, 1);
    *migration = (struct hc_migration){tiles, g_array_new(FALSE, FALSE, sizeof(struct journey)),
                                       g_array_new(FALSE, FALSE, sizeof(struct crossing)),
                                       .owners = g_memdup2(owners, tiles->tiling->count * sizeof *owners)};
    plan(migration);
    list_crossings(migration);
    struct crossing *first = (void *)migration->crossings->data, *end = first + migration->crossings->len;
    if (make_room(first, end))
        send_stores(tiles, first, end);
    else
        g_clear_pointer(&migration, free_migration);
    return migration;
}

/* The items go as bytes, and only now, since the ends of tasks may change them. */
static void carry_items(const struct hc_migration *migration, const struct hc_attachment *attachment)
{
    const size_t bytes = attachment->item_bytes;
    g_autofree char *before = *attachment->items;
    char *after = g_malloc0_n(migration->count + 1, bytes);
    g_autoptr(GArray) requests = g_array_new(FALSE, FALSE, sizeof(MPI_Request));
    for (guint j = 0; j < migration->journeys->len; j++) {
        const struct journey journey = g_array_index(migration->journeys, struct journey, j);
        const size_t from = journey.old_index * bytes, to = journey.new_index * bytes;
        if (journey.from == journey.to)
            memcpy(after + to, before + from, bytes);
        else
            post(requests, journey, journey.to == hc_job.rank ? after + to : before + from, bytes);
    }
    wait_for_each(requests);
    *attachment->items = after;
}

void hc_migration_finish(struct hc_migration *migration)
{
    struct hc_tiles *tiles = migration->tiles;
    struct crossing *first = (void *)migration->crossings->data, *end = first + migration->crossings->len;
    for (const struct crossing *crossing = first; crossing < end; crossing++) {
        if (arrives(crossing) && crossing->bytes) {
            hc_store_acquire(&crossing->store);
            hc_store_release(&crossing->store);
        }
    }
    hc_tasks_wait();

    for (guint a = 0; a < tiles->attachments->len; a++)
        carry_items(migration, attachment_at(tiles, a));
    for (struct crossing *crossing = first; crossing < end; crossing++) {
        const struct hc_attachment *attachment = attachment_at(tiles, crossing->attachment);
        if (arrives(crossing))
            stores_in(attachment, *attachment->items, crossing->journey.new_index)[crossing->place] = crossing->store;
        else
            hc_store_destroy(&crossing->store);
    }
    tiles->count = migration->count;
    for (int i = 0; i < tiles->count; i++)
        tiles->own[i].index = i;
    memcpy(tiles->tiling->owners, migration->owners, tiles->tiling->count * sizeof *migration->owners);
    free_migration(migration);
}
