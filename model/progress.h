/* Progress and the time remaining, on standard error: one line that is redrawn on a terminal, else a line each tenth.
 */
#ifndef MODEL_PROGRESS_H
#define MODEL_PROGRESS_H

#include <stdbool.h>

#include <glib.h>

struct hc_progress {
    GMutex mutex;
    bool shown, terminal, line_open;
    gint64 started, drawn;
    double fraction; /* the greatest so far */
    int tenths;
};

/* Only rank 0 shows anything, and not if quiet. */
void hc_progress_start(struct hc_progress *progress, bool quiet);
/* From any thread, as often as wanted. The label says where the run is, such as its clock. */
void hc_progress_update(struct hc_progress *progress, double fraction, const char *label);
void hc_progress_stop(struct hc_progress *progress);

/* "0.42 s", "17 s", "3 min 20 s" or "2 h 05 min", to be freed. */
char *hc_format_seconds(double seconds);

#endif
