/* The fields that a case takes from netCDF files, tile by tile and record by record. For the submitting thread, but
 * for samples. Times are in s since the run's start. */
#ifndef DRIVERS_RUN_FIELDS_H
#define DRIVERS_RUN_FIELDS_H

#include "drivers/weather/gridded.h"

enum hc_field_use {
    HC_FIELD_HELD,         /* a record holds from its date to the next */
    HC_FIELD_INTERPOLATED, /* linearly in time */
    HC_FIELD_AT_START      /* the same, but only the start is needed */
};

struct hc_field {
    const struct hc_air *air;
    struct hc_gridded *source;
    struct hc_place place; /* in the case */
    char *name;            /* the file and the variable */
    enum hc_field_use use;
    int record;        /* that always holds, or -1 */
    double total;      /* of the start's record over the grid, by which a restart knows the field */
    GHashTable *cache; /* two records for each tile */
};

/* A list that frees its fields. */
GPtrArray *hc_fields_new(void);

/* Opens a variable of the map's `file`, heeding its `units` and `record`, and adds it to the list. Of the request it
 * takes the variable, the units and the molar mass. Returns NULL on an error. */
struct hc_field *hc_field_open(GPtrArray *fields, const struct hc_air *air, const struct hc_yaml *map,
                               struct hc_gridded_request request, enum hc_field_use use, GError **error);

/* Collective. Refuses dates outside a file, and bad values in any record that a run of that duration needs. */
bool hc_fields_check(const GPtrArray *fields, const struct hc_tiles *tiles, double duration, GError **error);
/* Drops what has been read. */
void hc_field_forget(struct hc_field *field);
void hc_fields_digest(const GPtrArray *fields, GChecksum *digest);

/* The record that holds at a time, and the time until which it does. */
int hc_field_record(const struct hc_field *field, double time, double *until);
/* [layer][y][x] of the tile, valid until the next call; or NULL. */
const double *hc_field_read(struct hc_field *field, const struct hc_tile *tile, int record, GError **error);

/* A tile's values at one time. It stays valid, on any thread, until it is released. One of zeros is empty. */
struct hc_sample {
    const double *records[2];
    double weight; /* of the second */
    int layers;
};

struct hc_sample hc_field_sample(struct hc_field *field, const struct hc_tile *tile, double time, GError **error);
void hc_sample_release(const struct hc_sample *sample);
/* At a cell of the tile. Above the file's layers, its highest holds. */
double hc_sample_at(const struct hc_sample *sample, const int cells[3], int x, int y, int z);

#endif
