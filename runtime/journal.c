#include "runtime/journal.h"

#include <math.h>
#include <time.h>

#include <starpu.h>

/* A device's worker takes its next task before the last one ends. */
struct hand {
    int taken, begun;
    double weight; /* 1, over the streams of its device */
};

static struct {
    double origin; /* StarPU's clock at the start, in us */
    int64_t step;
    struct hc_event chore;
    double chore_began; /* in the submitting thread's processor time */
    _Atomic int on_devices;

    GMutex mutex; /* guards what follows */
    struct hc_occupancy now;
    double since;
    struct hand *hands;
    struct hc_time_use total;
    GArray *events;
    int64_t room;
} journal;

/* A tile has about one task at a time, so workers beyond the tiles would be idle whatever else went on. */
void hc_occupancy_add(const struct hc_occupancy *now, double seconds, double uses[2][HC_USES])
{
    const bool device_in_use = now->running[HC_DEVICES] + now->fetching[HC_DEVICES] > 0;
    for (int group = HC_CORES; group <= HC_DEVICES; group++) {
        const double idle = fmax(now->workers[group] - now->running[group] - now->fetching[group], 0);
        const double spare = CLAMP(now->workers[group] - now->tiles, 0, idle);
        const enum hc_use cause = now->chore != HC_USE_WORK            ? now->chore
                                  : group == HC_CORES && device_in_use ? HC_USE_DEVICES
                                  : now->awaited                       ? HC_USE_MESSAGES
                                                                       : HC_USE_TASKS;
        uses[group][HC_USE_WORK] += seconds * now->running[group];
        uses[group][HC_USE_TRANSFERS] += seconds * now->fetching[group];
        uses[group][HC_USE_TASKS] += seconds * spare;
        uses[group][cause] += seconds * (idle - spare);
    }
}

double hc_journal_time(double microseconds)
{
    return 1e-6 * (microseconds - journal.origin);
}

/* Locks the journal, and brings it up to now. Returns the time. */
static double lock(void)
{
    g_mutex_lock(&journal.mutex);
    const double time = hc_journal_time(starpu_timing_now());
    hc_occupancy_add(&journal.now, time - journal.since, journal.total.uses);
    return journal.since = time;
}

static void unlock(void)
{
    g_mutex_unlock(&journal.mutex);
}

static int group_of(int worker)
{
    return hc_workers.each[worker].kind == HC_CPU ? HC_CORES : HC_DEVICES;
}

void hc_journal_start(void)
{
    journal.origin = starpu_timing_now();
    journal.step = journal.room = 0;
    journal.since = 0;
    journal.now = (struct hc_occupancy){0};
    journal.total = (struct hc_time_use){0};
    journal.events = g_array_new(FALSE, FALSE, sizeof(struct hc_event));
    journal.hands = g_new0(struct hand, hc_workers.count);
    for (int worker = hc_workers.count - 1, streams = 0; worker >= 0; worker--) {
        streams = MAX(streams, hc_workers.each[worker].stream + 1);
        journal.hands[worker].weight = 1. / streams;
        if (hc_workers.each[worker].stream == 0) {
            journal.now.workers[group_of(worker)]++;
            streams = 0;
        }
    }
}

void hc_journal_stop(void)
{
    g_clear_pointer(&journal.events, g_array_unref);
    g_clear_pointer(&journal.hands, g_free);
}

void hc_journal_reset(void)
{
    lock();
    memset(journal.total.uses, 0, sizeof journal.total.uses);
    unlock();
}

struct hc_time_use hc_journal_read(void)
{
    lock();
    const struct hc_time_use total = journal.total;
    unlock();
    return total;
}

void hc_journal_set_tiles(int count)
{
    lock();
    journal.now.tiles = count;
    unlock();
}

void hc_journal_set_step(int64_t step)
{
    journal.step = step;
}

int64_t hc_journal_step(void)
{
    return journal.step;
}

/* ---- Events */

void hc_journal_trace(guint most_events)
{
    journal.room = most_events;
}

/* Any event but a task takes three times the text. */
static void keep(const struct hc_event *event)
{
    if (journal.room <= 0)
        return;
    journal.room -= event->use == HC_USE_WORK ? 1 : 3;
    g_array_append_vals(journal.events, event, 1);
}

void hc_journal_add(struct hc_event event)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&journal.mutex);
    keep(&event);
}

const GArray *hc_journal_events(void)
{
    return journal.events;
}

double hc_thread_seconds(void)
{
    struct timespec spent = {0};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &spent);
    return (double)spent.tv_sec + 1e-9 * (double)spent.tv_nsec;
}

void hc_journal_begin_chore(const char *name, enum hc_use use)
{
    journal.chore_began = hc_thread_seconds();
    journal.chore = (struct hc_event){name, use, .tile = -1, .peer = -1, .step = journal.step, .start = lock()};
    journal.now.chore = use;
    unlock();
}

void hc_journal_end_chore(void)
{
    journal.chore.seconds = lock() - journal.chore.start;
    journal.total.chore_seconds[journal.now.chore] += journal.chore.seconds;
    journal.total.chore_processor_seconds[journal.now.chore] += hc_thread_seconds() - journal.chore_began;
    journal.now.chore = HC_USE_WORK;
    keep(&journal.chore);
    unlock();
}

void *hc_journal_await(int tile, int peer, size_t bytes)
{
    const struct hc_event message = {"halo", HC_USE_MESSAGES, 0, tile, peer, journal.step, bytes, .start = lock()};
    journal.now.awaited++;
    unlock();
    return g_memdup2(&message, sizeof message);
}

void hc_journal_arrived(void *awaited)
{
    g_autofree struct hc_event *message = awaited;
    message->seconds = lock() - message->start;
    journal.now.awaited--;
    journal.total.messages++;
    journal.total.message_bytes += (double)message->bytes;
    keep(message);
    unlock();
}

/* ---- Tasks */

static void count_hand(int worker, int sign)
{
    const struct hand *hand = &journal.hands[worker];
    double *count = &(hand->begun ? journal.now.running : journal.now.fetching)[group_of(worker)];
    if (hand->taken)
        *count += sign * hand->weight;
    if (*count < hand->weight / 1e6) /* thirds do not add up exactly */
        *count = 0;
}

static void change_hand(int worker, int taken, int begun)
{
    lock();
    count_hand(worker, -1);
    journal.hands[worker].taken += taken;
    journal.hands[worker].begun += begun;
    count_hand(worker, 1);
    journal.on_devices += group_of(worker) == HC_DEVICES ? taken : 0;
    unlock();
}

void hc_journal_take_task(int worker)
{
    change_hand(worker, 1, 0);
}

void hc_journal_begin_task(int worker)
{
    change_hand(worker, 0, 1);
}

void hc_journal_end_task(int worker)
{
    change_hand(worker, -1, -1);
}

bool hc_journal_device_in_use(void)
{
    return journal.on_devices > 0;
}
