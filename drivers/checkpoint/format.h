/* A checkpoint as a netCDF file (docs/restart.md). arrays holds struct hc_kept. Every call is collective. */
#ifndef DRIVERS_CHECKPOINT_FORMAT_H
#define DRIVERS_CHECKPOINT_FORMAT_H

#include "drivers/checkpoint/arrays.h"

enum { HC_CHECKPOINT_FORMAT = 1 };

/* Fills a file that has just been created, and flushes it to the disk. */
bool hc_format_write(struct hc_ncfile *file, GKeyFile *record, const GArray *arrays, const struct hc_tiles *tiles,
                     GError **error);

/* The file's record, to be freed; or NULL, if the file is no checkpoint of a known format or is cut short. */
GKeyFile *hc_format_read_record(struct hc_ncfile *file, GError **error);
/* Reads the arrays and tests their checksums. With restore it also puts them in the tiles. */
bool hc_format_read_arrays(struct hc_ncfile *file, const GArray *arrays, const struct hc_tiles *tiles, bool restore,
                           GError **error);

#endif
