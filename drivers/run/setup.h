/* From a command line and a case to all that a run knows before it has workers. */
#ifndef DRIVERS_RUN_SETUP_H
#define DRIVERS_RUN_SETUP_H

#include "drivers/run/run.h"

/* Collective, after hc_session_begin. path is the case's, or NULL; flags are hc_case_flags_of's. The context's options
 * get what the case says of them. */
bool hc_run_read_case(struct hc_run *run, const char *path, const GPtrArray *flags, GOptionContext *context,
                      GError **error);

/* Collective. Opens the air, and fits the case to it and to the mechanism. */
bool hc_run_resolve_case(struct hc_run *run, GError **error);

/* Collective, after that. Refuses files that the run would write twice, or write and read. Then makes the solver. */
bool hc_run_set_up(struct hc_run *run, const struct hc_checkpoint *checkpoint, const char *tuning, GError **error);

/* Collective. What the user should know of all that. */
void hc_run_show_notes(const struct hc_run *run);

void hc_run_clear(struct hc_run *run);

#endif
