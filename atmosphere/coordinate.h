/* The latitudes or the longitudes of a file's cells, put in ascending order. */
#ifndef ATMOSPHERE_COORDINATE_H
#define ATMOSPHERE_COORDINATE_H

#include "formats/dataset.h"

struct hc_coordinate {
    int count;
    double *centres, *edges; /* degrees; longitudes rise past 360 and never jump */
    bool reversed;           /* in the file */
    bool even, periodic;     /* of longitudes */
};

bool hc_is_latitude(const struct hc_variable *variable);
bool hc_is_longitude(const struct hc_variable *variable);

/* Edges come from the variable's bounds, or else lie halfway. A last longitude that repeats the first is left out.
 * Both coordinates are to be cleared even after an error. */
bool hc_coordinates_read(const struct hc_variable *longitude, const struct hc_variable *latitude,
                         struct hc_coordinate coordinates[2], GError **error);
void hc_coordinate_clear(struct hc_coordinate *coordinate);

/* The last of so many ascending values that is at most this one, or 0. */
int hc_last_at_most(const double *values, int count, double value);

static inline int hc_wrapped(int index, int count)
{
    return (index % count + count) % count;
}

#endif
