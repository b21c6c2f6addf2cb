/* Weather files as a grid and a list of records. Nothing here is collective, and all is for one thread. */
#ifndef ATMOSPHERE_WEATHER_H
#define ATMOSPHERE_WEATHER_H

#include "atmosphere/map.h"
#include "atmosphere/series.h"

/* A cell in one record. A reader gives the air for each m2, and winds in m s-1 for the fluxes. */
struct hc_patch_cell {
    double air;                   /* mol of dry air */
    double flux[2];               /* mol s-1 through the west and the south face */
    double height, top;           /* m above the ground */
    double temperature, pressure; /* K and Pa */
    double water;                 /* mol for each mol of dry air */
};

/* One record over a box of whole columns. It is a g_atomic_rc_box. */
struct hc_patch {
    struct hc_box box; /* with a rim of one column all round, which past an open end repeats the last */
    struct hc_patch_cell samples[];
};

static inline struct hc_patch_cell *hc_patch_column(const struct hc_patch *patch, int x, int y)
{
    const struct hc_box *box = &patch->box;
    const size_t column = (size_t)(y - box->origin[1]) * box->cells[0] + (x - box->origin[0]);
    return (struct hc_patch_cell *)patch->samples + column * box->cells[2];
}

struct hc_weather;

/* A kind of file. Its first quantity sets the dates. */
struct hc_format {
    const struct hc_quantity *quantities;
    int count;
    /* Makes the map and the layers. */
    bool (*lay_out)(struct hc_weather *weather, const struct hc_choices *choices, GError **error);
    /* inside is the part of the patch's box that the grid has. */
    bool (*read)(const struct hc_weather *weather, int record, struct hc_box inside, struct hc_patch *patch,
                 GError **error);
};

extern const struct hc_format hc_wrf_format, hc_levels_format;

struct hc_weather {
    const struct hc_format *format;
    GPtrArray *datasets, *remarks;
    char **files;
    struct hc_records *series; /* for each of the format's quantities */

    int records;
    double *dates; /* a lone one may be NaN */

    struct hc_map map;
    int layers;
    bool closed; /* whether no air crosses the lid, which needs a whole globe */

    double *levels, *level_edges; /* on pressure levels: Pa over ground at sea level, from the ground up */
    int (*nest)[2];               /* of WRF: the file's column for the map's first, in each record */
};

struct hc_weather *hc_weather_open(const struct hc_yaml *section, GError **error);
void hc_weather_free(struct hc_weather *weather);
void hc_weather_remark(struct hc_weather *weather, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Reads a record for those columns, and refuses bad values in them or in their rim. */
struct hc_patch *hc_weather_read(const struct hc_weather *weather, int record, struct hc_box box, GError **error);

#endif
