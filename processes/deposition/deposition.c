/* Dry deposition at given velocities. It is the lower boundary of processes/mixing, whose kernel applies it. */
#include "model/tracers.h"

#define FASTEST 0.15 /* m s-1: above any gas's, and so a sign of cm s-1 */

struct deposition {
    struct hc_yaml *velocities;
};

static const struct hc_option options[] = {
    {"deposition", .type = HC_OPTION_SECTION, .offset = offsetof(struct deposition, velocities)},
    {0},
};

static bool read_velocity(const struct hc_yaml *key, const struct hc_yaml *value, void *model, GError **error)
{
    const int tracer = hc_read_tracer(model, key, error);
    if (tracer < 0)
        return false;
    double *velocity = &hc_tracer_at(model, tracer)->deposition;
    hc_read_measures(value, key->text, "m s-1", HC_NOT_NEGATIVE, 1, velocity, error);
    if (*velocity > FASTEST)
        hc_yaml_refuse(error, value, "no gas deposits at %g m s-1; if it is in cm s-1, write `%.80s: %g cm/s`",
                       *velocity, key->text, *velocity);
    return true;
}

static bool connect(void *state, struct hc_model *model, GError **error)
{
    return hc_read_entries(((struct deposition *)state)->velocities, "deposition", read_velocity, model, error);
}

const struct hc_process hc_deposition_process = {
    .name = "deposition",
    .size = sizeof(struct deposition),
    .options = options,
    .connect = connect,
};
