#include "runtime/speeds.h"

#include <math.h>

#define MEMORY 0.9         /* the weight that the past keeps after each task */
#define STREAM_IN_CORES 8. /* a guess for one stream of a GPU */
#define SLOWEST_IN_CORES 0.125

void hc_speed_record(struct hc_speed *speed, enum hc_worker_kind kind, double seconds, double work)
{
    if (work > 0 && (speed->warm || kind == HC_CPU)) {
        speed->seconds = MEMORY * speed->seconds + seconds;
        speed->work = MEMORY * speed->work + work;
        speed->timed = true;
    }
    speed->warm = true;
}

double hc_speed_expect(const struct hc_speed speeds[HC_WORKER_KINDS], const struct hc_worker *worker, double nominal)
{
    if (speeds[worker->kind].work > 0)
        return speeds[worker->kind].seconds / speeds[worker->kind].work;
    const double on_core = speeds[HC_CPU].work > 0 ? speeds[HC_CPU].seconds / speeds[HC_CPU].work : nominal;
    return worker->kind == HC_CPU || worker->device.emulated ? on_core : on_core / STREAM_IN_CORES;
}

bool hc_speed_too_slow(const struct hc_speed speeds[HC_WORKER_KINDS], const struct hc_worker *device)
{
    return speeds[HC_CPU].timed && speeds[device->kind].timed &&
           SLOWEST_IN_CORES * hc_speed_expect(speeds, device, 1) > speeds[HC_CPU].seconds / speeds[HC_CPU].work;
}

static char *path_of(const char *label)
{
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, label, -1);
    return g_strdup_printf("%s/speeds-1-%.16s", hc_workers.calibration, digest);
}

GKeyFile *hc_speeds_load(const char *label)
{
    g_autofree char *path = path_of(label);
    GKeyFile *file = g_key_file_new();
    g_key_file_load_from_file(file, path, G_KEY_FILE_NONE, NULL);
    return file;
}

void hc_speeds_get(GKeyFile *file, const char *codelet, struct hc_speed speeds[HC_WORKER_KINDS])
{
    for (int kind = 0; kind < HC_WORKER_KINDS; kind++) {
        /* With the weight of one unit of work, the first task of this run replaces it. */
        const double seconds = g_key_file_get_double(file, codelet, hc_worker_kind_name(kind), NULL);
        if (isfinite(seconds) && seconds > 0)
            speeds[kind] = (struct hc_speed){.seconds = seconds, .work = 1};
    }
}

void hc_speeds_set(GKeyFile *file, const char *codelet, const struct hc_speed speeds[HC_WORKER_KINDS])
{
    for (int kind = 0; kind < HC_WORKER_KINDS; kind++)
        if (speeds[kind].work > 0)
            g_key_file_set_double(file, codelet, hc_worker_kind_name(kind), speeds[kind].seconds / speeds[kind].work);
}

void hc_speeds_save(GKeyFile *file, const char *label)
{
    g_autofree char *path = path_of(label);
    g_key_file_save_to_file(file, path, NULL);
}
