/* Transport by the weather's winds. */
#ifndef DRIVERS_WEATHER_MOTION_H
#define DRIVERS_WEATHER_MOTION_H

#include "codelets/advection.h"
#include "drivers/weather/timeline.h"

/* What the winds need between one record and the next, or in a lone one. It is the same on every rank. */
struct hc_interval;

void hc_interval_release(struct hc_interval *interval);

/* Both are collective, and need the timeline to hold the span. They keep the last interval in *interval, which starts
 * as NULL. The first gives the pairs of steps that a step from time 0 takes, or 0 if they are too many. */
int hc_motion_pairs(const struct hc_timeline *timeline, struct hc_interval **interval, const struct hc_tiles *tiles,
                    double seconds);
bool hc_motion_submit(const struct hc_timeline *timeline, struct hc_interval **interval, struct hc_advector *advector,
                      double time, double seconds, GError **error);

#endif
