/* Checkpoint and restart for any command on tiles. The command says which arrays and numbers make up its state, and
 * which settings it depends on. Calls that take an error are collective. */
#ifndef DRIVERS_CHECKPOINT_CHECKPOINT_H
#define DRIVERS_CHECKPOINT_CHECKPOINT_H

#include "drivers/checkpoint/arrays.h"
#include "drivers/checkpoint/schedule.h"
#include "drivers/checkpoint/settings.h"
#include "drivers/session.h"
#include "io/output.h"

/* Starts with only its session. */
struct hc_checkpoint {
    const struct hc_session *session;
    char *path, *restart; /* --checkpoint and --restart; either may be NULL */
    struct hc_schedule schedule;

    /* Made by hc_checkpoint_begin: */
    GKeyFile *record; /* this run's settings, and the numbers for its next checkpoint */
    GArray *arrays;   /* struct hc_kept */
    GKeyFile *saved;  /* the record of the restart's file */
    struct hc_ncfile source;
};

/* --checkpoint, --checkpoint-every, --restart and --wall-limit. */
void hc_checkpoint_add_options(struct hc_checkpoint *checkpoint, GOptionContext *context);

/* Checks the options and the output's path, opens the restart's file and begins to note signals. */
bool hc_checkpoint_begin(struct hc_checkpoint *checkpoint, const char *command, GError **error);
void hc_checkpoint_clear(struct hc_checkpoint *checkpoint);

/* Not collective. Refuses an input, which may be NULL, that one of the run's own files would replace. */
bool hc_checkpoint_spares(const struct hc_checkpoint *checkpoint, const char *input, GError **error);

void hc_checkpoint_keep(struct hc_checkpoint *checkpoint, struct hc_kept kept);
/* Keeps count fields of a store of cells from kept.field on, each under the prefix and its name. */
void hc_checkpoint_keep_fields(struct hc_checkpoint *checkpoint, struct hc_kept kept, const char *prefix,
                               const char *const *names, int count);

/* Once all the settings and arrays are given. Sees that the disk has room; a restart then refuses other settings than
 * the saved ones, and overwrites the arrays. */
bool hc_checkpoint_start(struct hc_checkpoint *checkpoint, const struct hc_tiles *tiles, GError **error);
/* After a restart, and after all else that can be refused: makes a newly opened output continue the earlier one. */
bool hc_checkpoint_continue_output(struct hc_checkpoint *checkpoint, const struct hc_tiles *tiles,
                                   struct hc_output *output, GError **error);

/* Numbers that are the same on every rank, for the next checkpoint and from the restart's. */
void hc_checkpoint_put(struct hc_checkpoint *checkpoint, const char *name, const double *values, size_t count);
bool hc_checkpoint_get(const struct hc_checkpoint *checkpoint, const char *name, double *values, size_t count,
                       GError **error);

/* Saves what the tasks submitted so far will leave. output may be NULL, and else must hold only whole records. The
 * earlier checkpoint is replaced only when the new one is on the disk and has been read back. */
bool hc_checkpoint_write(struct hc_checkpoint *checkpoint, const struct hc_tiles *tiles, struct hc_output *output,
                         GError **error);

/* If the session was stopped early, says why and how to go on: on standard error, even under --quiet. */
void hc_checkpoint_tell_stop(const struct hc_checkpoint *checkpoint, const char *moment);

#endif
