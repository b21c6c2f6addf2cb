/* What every command on a grid shares: its options, the start of MPI and StarPU, and one message at the end. */
#ifndef DRIVERS_SESSION_H
#define DRIVERS_SESSION_H

#include <hetchem/isa.h>

#include "runtime/balance.h"
#include "runtime/workers.h"

/* Start from {0}, with any defaults for cells and output, which is freed. */
struct hc_session {
    int cells[3]; /* -n */
    int tile[3];  /* --tile; 0 along an axis that it leaves open */
    char *output; /* --output; NULL after "--output none" */
    char *report; /* --report */
    char *trace;  /* --trace */
    enum hc_balancing balancing;
    gboolean quiet, help;
    struct hc_worker_options workers;
    enum hc_isa isa;
    gint64 started;         /* g_get_monotonic_time */
    const char *stopped_by; /* NULL, or what ended the run before its duration */
};

/* -n, --output, --tile, --balance, --report and --trace, for a command that has a grid. */
void hc_session_add_grid_options(struct hc_session *session, GOptionContext *context);

/* The values of --tile, and of --cpus, --gpus and --opencl. Both return whether the text is one. */
bool hc_parse_tile(const char *text, int tile[3]);
bool hc_parse_workers(const char *text, int *most);

/* Starts MPI and reads the command line, to which it adds the workers' options, --quiet and --help. Arguments that are
 * not options stay in argv, most_arguments at most. After --help it returns false with no error. */
bool hc_session_begin(struct hc_session *session, GOptionContext *context, int *argc, char ***argv, int most_arguments,
                      GError **error);

/* Refuses an output, report and trace that clash or cannot be written, as hc_session_begin does. */
bool hc_session_check_files(const struct hc_session *session, GError **error);

/* Collective. Starts the workers and tasks; for the label, see hc_tasks_start. */
bool hc_session_start_workers(const struct hc_session *session, const char *label, GError **error);

/* Collective. This rank's tiles, without their states: of --tile's size, or else of one that suits the workers. A cell
 * will take about cell_bytes in all, and none of its arrays more than that. Refuses a grid that memory cannot hold. */
struct hc_tiles *hc_session_make_tiles(const struct hc_session *session, const bool periodic[3], bool whole_columns,
                                       double cell_bytes, GError **error);

/* A line on standard error from rank 0, unless --quiet. */
void hc_session_note(const struct hc_session *session, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Collective, once every store is destroyed. Stops everything, prints the error of the lowest rank that has one, frees
 * it and returns the exit status. */
int hc_session_end(struct hc_session *session, GError *error);

#endif
