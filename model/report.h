/* What a run on a grid did and where its time went: the end of its summary, and --report. */
#ifndef MODEL_REPORT_H
#define MODEL_REPORT_H

#include <hetchem/solver.h>

#include "base/emit.h"
#include "model/session.h"

struct hc_report {
    double wall_seconds;
    double busy_seconds[HC_PHASES]; /* summed over the job's workers */
    int64_t peak_memory_bytes;
    double span_seconds;     /* from the first task's start to the last one's end, on the rank where that is longest */
    double transfer_seconds; /* summed like the busy ones */
    /* On rank 0 alone: */
    GArray *workers;
    struct hc_yaml *document;
};

/* Collective, after hc_tasks_wait. It fills in the keys that every run has, with zeros for the counts of work. */
void hc_report_begin(struct hc_report *report, const struct hc_session *session, const struct hc_tiles *tiles,
                     const struct hc_solver_options *solver);

/* Both add or replace a key. A slash nests it, as in "chemistry/cell_solves". Only rank 0's calls matter. */
void hc_report_number(struct hc_report *report, const char *key, double value);
void hc_report_text(struct hc_report *report, const char *key, const char *text);

/* Prints the time in each phase, each worker's share, the memory, and a hint if the run is badly set up. */
void hc_report_print(const struct hc_report *report);

/* Collective. Writes the files of --report and --trace, if there are any, and frees the report. */
bool hc_report_end(struct hc_report *report, const struct hc_session *session, GError **error);

#endif
