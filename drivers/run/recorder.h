/* Records of chosen species, their means and the air. Tasks copy them out, and they are written while the workers go
 * on. */
#ifndef DRIVERS_RUN_RECORDER_H
#define DRIVERS_RUN_RECORDER_H

#include "drivers/run/selection.h"
#include "drivers/run/simulation.h"

enum { HC_MOST_COPIES = 3 };

/* Of one tile. Each holds the fields of one excerpt, or is not made. */
struct hc_copies {
    struct hc_store stores[HC_MOST_COPIES];
};

/* Every call is collective. */
struct hc_recorder {
    /* Given: */
    const struct hc_simulation *simulation; /* its other fields hold the means' integrals over time */
    const struct hc_selection *selection;
    double means_begin; /* where those integrals start */

    struct hc_output *output; /* NULL until it is opened, and then nothing is recorded */
    int fields;               /* that can be copied at once */
    struct hc_copies *copies; /* by the tile's index */

    /* What has been copied and not yet written: */
    double time;
    int first, count;
};

/* The fields of each tile that a recorder takes for its copies: a few, or up to a quarter of those carried. */
int hc_recorder_fields(const struct hc_selection *selection, int carried);

/* The records will run from that time to the duration. */
bool hc_recorder_open(struct hc_recorder *recorder, const char *path, double from, GError **error);
/* The part of that which makes the file. */
struct hc_output *hc_recorder_open_file(const struct hc_recorder *recorder, const char *path, double from,
                                        GError **error);

/* Adds the state at one end of a step to the means, by the trapezoidal rule. */
void hc_recorder_add_to_means(const struct hc_recorder *recorder, double time, double step_seconds);
/* Records the state that the tasks submitted so far will leave, unless the last record is of that time. The air must
 * have that time loaded. */
bool hc_recorder_submit(struct hc_recorder *recorder, double time, GError **error);
/* Writes what is still to be written. It is best called once the workers have more to do. */
bool hc_recorder_flush(struct hc_recorder *recorder, GError **error);
/* As hc_output_close. */
bool hc_recorder_close(struct hc_recorder *recorder, GError **error);

#endif
