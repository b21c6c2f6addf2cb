/* The latitudes or the longitudes of a file's cells, put in ascending order. */
#ifndef DRIVERS_WEATHER_RULER_H
#define DRIVERS_WEATHER_RULER_H

#include "drivers/files/dataset.h"

struct hc_ruler {
    int count;
    double *centres, *edges; /* degrees; longitudes rise past 360 and never jump */
    bool reversed;           /* in the file */
    bool even, periodic;     /* of longitudes */
};

bool hc_is_latitude(const struct hc_variable *variable);
bool hc_is_longitude(const struct hc_variable *variable);

/* Edges come from the variable's bounds, or else lie halfway. A last longitude that repeats the first is left out.
 * Both rulers are to be cleared even after an error. */
bool hc_rulers_read(const struct hc_variable *longitude, const struct hc_variable *latitude, struct hc_ruler rulers[2],
                    GError **error);
void hc_ruler_clear(struct hc_ruler *ruler);

/* The last of so many ascending values that is at most this one, or 0. */
int hc_last_at_most(const double *values, int count, double value);

static inline int hc_wrapped(int index, int count)
{
    return (index % count + count) % count;
}

#endif
