#include "formats/sun.h"

#define HC_LANES 1
#include <hetchem/vector.h>

#define J2000 946728000. /* 2000-01-01 12:00 */

static double radians(double degrees)
{
    return remainder(degrees, 360) * (M_PI / 180);
}

/* The Astronomical Almanac's formulas of low precision (Michalsky, Solar Energy 40, 227, 1988). */
struct hc_direction hc_sun_at(double date)
{
    const double days = (date - J2000) / 86400, anomaly = radians(357.528 + 0.9856003 * days);
    const double along_ecliptic =
        radians(280.460 + 0.9856474 * days + 1.915 * hc_sin(anomaly) + 0.020 * hc_sin(2 * anomaly));
    const double tilt = radians(23.439 - 4e-7 * days), sidereal = radians(280.46061837 + 360.98564736629 * days);
    /* Towards the equinox, and at right angles to it in the equator; the Earth has turned by the sidereal time. */
    const double x = hc_cos(along_ecliptic), y = hc_cos(tilt) * hc_sin(along_ecliptic);
    return (struct hc_direction){x * hc_cos(sidereal) + y * hc_sin(sidereal),
                                 y * hc_cos(sidereal) - x * hc_sin(sidereal), hc_sin(tilt) * hc_sin(along_ecliptic)};
}

struct hc_direction hc_zenith_at(double latitude, double longitude)
{
    const double ring = hc_cos(radians(latitude));
    return (struct hc_direction){ring * hc_cos(radians(longitude)), ring * hc_sin(radians(longitude)),
                                 hc_sin(radians(latitude))};
}
