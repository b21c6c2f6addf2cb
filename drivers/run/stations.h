/* Series of the recorded species at single cells, as a CSV table that grows with the run. */
#ifndef DRIVERS_RUN_STATIONS_H
#define DRIVERS_RUN_STATIONS_H

#include "drivers/checkpoint/checkpoint.h"
#include "drivers/run/selection.h"
#include "drivers/run/simulation.h"
#include "drivers/run/sites.h"
#include "formats/staged.h"

/* Without a path, every call does nothing. All but the first and last are collective. */
struct hc_stations {
    const struct hc_selection *selection;
    struct hc_sites sites;
    char *path;
    double every; /* s */

    const struct hc_simulation *simulation;
    struct hc_store *probes; /* by the tile's index: for each of its sites, the species and then the air's density */
    double time;             /* of the last rows, or NaN */
    bool pending;            /* those are not yet written */

    /* On rank 0: */
    struct hc_staged staged; /* until the file is in place */
    FILE *stream;
};

/* output is the netCDF file's path, or NULL. */
bool hc_stations_read(struct hc_stations *stations, const struct hc_case *setting, const struct hc_air *air,
                      const struct hc_selection *selection, const char *output, GError **error);
/* While the air has time 0 loaded, whose layers the stations keep. A restart refuses a file that it cannot continue.
 * No file changes yet. */
bool hc_stations_open(struct hc_stations *stations, const struct hc_simulation *simulation,
                      const struct hc_checkpoint *checkpoint, GError **error);

/* Samples the state that the tasks submitted so far will leave, unless the last rows are of that time. */
bool hc_stations_submit(struct hc_stations *stations, double time, GError **error);
bool hc_stations_flush(struct hc_stations *stations, GError **error);
/* Puts the file in place, and tells the next checkpoint how far it has come. */
bool hc_stations_save(struct hc_stations *stations, struct hc_checkpoint *checkpoint, GError **error);
bool hc_stations_finish(struct hc_stations *stations, GError **error);
/* Removes a file that is not in place. */
void hc_stations_clear(struct hc_stations *stations);

#endif
