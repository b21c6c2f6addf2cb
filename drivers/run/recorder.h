/* Records of chosen species in ppb. Tasks copy them out, and they are written while the workers go on. */
#ifndef DRIVERS_RUN_RECORDER_H
#define DRIVERS_RUN_RECORDER_H

#include "drivers/output.h"
#include "drivers/run/simulation.h"

enum { HC_MOST_COPIES = 3 };

/* Of one tile. Each holds the fields of one excerpt, or is not made. */
struct hc_copies {
    struct hc_store stores[HC_MOST_COPIES];
};

/* Every call is collective. One that is all zeros records nothing. */
struct hc_recorder {
    struct hc_output *output;
    const struct hc_simulation *simulation;
    const GArray *species;
    int fields;               /* that can be copied at once */
    struct hc_copies *copies; /* by the tile's index */

    /* What has been copied and not yet written: */
    double time;
    int first, count;
};

/* The fields of each tile that a recorder of those species takes: a few, or up to a quarter of those carried. */
int hc_recorder_fields(const GArray *species, int carried);

/* The records will run from that time to the duration. */
bool hc_recorder_open(struct hc_recorder *recorder, const char *path, const struct hc_simulation *simulation,
                      const struct hc_mechanism *mechanism, const GArray *species, double from, GError **error);
/* Records the state that the tasks submitted so far will leave, unless the last record is of that time. */
bool hc_recorder_submit(struct hc_recorder *recorder, double time, GError **error);
/* Writes what is still to be written. It is best called once the workers have more to do. */
bool hc_recorder_flush(struct hc_recorder *recorder, GError **error);
/* As hc_output_close. */
bool hc_recorder_close(struct hc_recorder *recorder, GError **error);

#endif
