#include "model/progress.h"

#include <math.h>
#include <stdio.h>
#include <unistd.h>

#include "runtime/job.h"

enum { REDRAW_MICROSECONDS = 100000, SILENCE_MICROSECONDS = 60000000, BAR_WIDTH = 24 };

char *hc_format_seconds(double seconds)
{
    if (seconds < 99.5)
        return g_strdup_printf("%.*f s", seconds < 0.995 ? 2 : seconds < 9.95 ? 1 : 0, seconds);
    const long whole = lround(seconds);
    return whole < 3600 ? g_strdup_printf("%ld min %02ld s", whole / 60, whole % 60)
                        : g_strdup_printf("%ld h %02ld min", whole / 3600, whole / 60 % 60);
}

void hc_progress_start(struct hc_progress *progress, bool quiet)
{
    const gint64 now = g_get_monotonic_time();
    *progress = (struct hc_progress){.shown = !quiet && hc_job.rank == 0,
                                     .terminal = isatty(STDERR_FILENO) && g_strcmp0(g_getenv("TERM"), "dumb") != 0,
                                     .started = now,
                                     .drawn = now};
}

static void draw(struct hc_progress *progress, double fraction, const char *label)
{
    const double elapsed = 1e-6 * (double)(progress->drawn - progress->started);
    g_autofree char *spent = hc_format_seconds(elapsed);
    g_autofree char *left = hc_format_seconds(elapsed * (1 - fraction) / fraction);
    g_autofree char *text =
        g_strdup_printf("%3d%%  %s  %s elapsed, %s remaining", (int)(100 * fraction), label, spent, left);
    g_autofree char *bar = g_strnfill((gsize)(BAR_WIDTH * fraction), '#');
    if (progress->terminal)
        fprintf(stderr, "\r[%-*s] %s\033[K", BAR_WIDTH, bar, text);
    else
        fprintf(stderr, "%s\n", text);
    progress->line_open = progress->terminal;
}

void hc_progress_update(struct hc_progress *progress, double fraction, const char *label)
{
    if (!progress->shown || !(fraction > 0))
        return;
    fraction = fmin(fraction, 1);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&progress->mutex);
    if (fraction <= progress->fraction)
        return;
    progress->fraction = fraction;
    const gint64 now = g_get_monotonic_time();
    const int tenths = (int)(10 * fraction);
    if (tenths > progress->tenths ||
        now - progress->drawn > (progress->terminal ? REDRAW_MICROSECONDS : SILENCE_MICROSECONDS)) {
        progress->tenths = MAX(tenths, progress->tenths);
        progress->drawn = now;
        draw(progress, fraction, label);
    }
}

void hc_progress_stop(struct hc_progress *progress)
{
    if (progress->line_open)
        fputs("\r\033[K", stderr);
    progress->line_open = progress->shown = false;
}
