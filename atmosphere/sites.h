/* A CSV table of places on the grid, such as stacks or stations. */
#ifndef ATMOSPHERE_SITES_H
#define ATMOSPHERE_SITES_H

#include "atmosphere/air.h"
#include "formats/csv.h"

enum hc_site_column {
    HC_SITE_NAME,
    HC_SITE_PROFILE, /* these two hold text */
    HC_SITE_LATITUDE,
    HC_SITE_LONGITUDE,
    HC_SITE_EAST,
    HC_SITE_NORTH,
    HC_SITE_HEIGHT,
    HC_SITE_TOP,
    HC_SITE_COLUMNS
};

struct hc_site {
    size_t row;
    int column[2];
    double heights[2]; /* m above the ground: its height, and its top, which is no less */
};

struct hc_sites {
    /* Given: */
    const struct hc_yaml *ignored; /* the names of columns that may hold anything */
    hc_csv_knows *knows;           /* NULL, or which other columns of numbers there may be */
    const void *context;

    struct hc_csv *table;
    int columns[HC_SITE_COLUMNS]; /* in the table, or -1 */
    GArray *inside;               /* struct hc_site */
    char *remark;                 /* NULL unless rows or columns are left out */
};

/* path is the node that names the file. Refuses a table that has no site on the grid. Clear it even after an error. */
bool hc_sites_read(struct hc_sites *sites, const struct hc_yaml *path, const struct hc_air *air, GError **error);
void hc_sites_clear(struct hc_sites *sites);

/* Whether a column of the table is one that `knows` accepted. */
bool hc_sites_is_other(const struct hc_sites *sites, int column);
/* "" if the table lacks the column. */
const char *hc_site_text(const struct hc_sites *sites, const struct hc_site *site, enum hc_site_column column);

/* The layer of a column that holds a height above the ground, or the highest. */
int hc_layer_at(const struct hc_air_view *view, const int column[2], double height);

#endif
