/* An atmospheric case (docs/cases.md). What needs no mechanism or grid is read into plain data here; the modules that
 * use the other sections read them from the tree. */
#ifndef DRIVERS_RUN_CASE_H
#define DRIVERS_RUN_CASE_H

#include "atmosphere/analytic.h"
#include "drivers/run/case_tree.h"

struct hc_mixing {
    bool on;
    double free;              /* m2 s-1 at all heights */
    double peak[2], depth[2]; /* of the boundary layer, in m2 s-1 and m: at night, and under an overhead sun */
};

struct hc_case {
    struct hc_yaml *tree;
    const struct hc_yaml *weather; /* NULL for a box of air */
    const char *title, *mechanism;

    double date;     /* of the start, in s since 1970; NaN until hc_case_settle_times, if the weather is to give it */
    bool undated;    /* neither the case nor the weather gave it */
    double duration; /* s; likewise */
    double step, every; /* s between calls of the chemistry, and between records */
    double start;       /* s: what a mechanism's clock shows at first, which is solar time at the grid's middle */
    double utc_offset;  /* s that the clock of daily profiles is ahead; NaN if they follow the sun */
    struct hc_mixing mixing;
    struct hc_analytic_settings box; /* with weather, its air is only what a mechanism's own initial values refer to */
};

/* text is the user's case, and path its name; flags are hc_case_flags_of's. All may be NULL, which gives the main job.
 * The case is to be cleared even after an error. */
bool hc_case_read(struct hc_case *setting, const char *text, const char *path, const GPtrArray *flags, GError **error);
void hc_case_clear(struct hc_case *setting);

/* Takes what the case leaves open from weather that has dates from first to last, or NaN for either. */
bool hc_case_settle_times(struct hc_case *setting, double first, double last, double longitude, GError **error);

/* The case as it was resolved, to be freed. The keys that cannot change the results may be left out. */
char *hc_case_text(const struct hc_case *setting, bool whole);

/* As hc_read_numbers, but each may be followed by a unit that converts to this one, as in "6 h". A lone number stands
 * for all count of them. */
void hc_read_measures(const struct hc_yaml *node, const char *name, const char *unit, enum hc_range range, int count,
                      double *values, GError **error);

/* The keys of the map at a path, as hc_keys_open gives them; none if the case drops it. */
struct hc_keys hc_case_section(const struct hc_case *setting, const char *path, const char *const *known,
                               GError **error);
/* As hc_key, but NULL for `none` too. */
const struct hc_yaml *hc_given(const struct hc_keys *keys, const char *key);

#endif
