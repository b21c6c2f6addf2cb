/* Units as users and their files write them, through UDUNITS-2. For one thread. */
#ifndef FORMATS_UNITS_H
#define FORMATS_UNITS_H

#include <stdbool.h>

/* to = scale * from + offset */
struct hc_conversion {
    double scale, offset;
};

/* False if either is no unit, or if they measure different things. Both may be "UNIT since DATE". */
bool hc_units_convert(const char *from, const char *to, struct hc_conversion *conversion);
/* Also false if the conversion needs an offset. */
bool hc_units_factor(const char *from, const char *to, double *factor);

#endif
