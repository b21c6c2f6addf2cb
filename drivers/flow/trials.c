#include "drivers/flow/trials.h"

struct trials {
    const struct hc_flow *unstarted;
    const struct hc_fields *fields;
    struct hc_flow flow;
};

static const struct hc_tiles *start(void *context, GError **error)
{
    struct trials *trials = context;
    trials->flow = *trials->unstarted;
    return hc_flow_start(&trials->flow, trials->fields, error) ? trials->flow.tiles : NULL;
}

static int advance(void *context, int steps, GError **error)
{
    struct hc_flow *flow = &((struct trials *)context)->flow;
    const int64_t first = flow->steps;
    while (flow->steps < first + steps && flow->time < flow->problem->duration && !*error)
        hc_flow_advance(flow, flow->problem->duration, error);
    return (int)(flow->steps - first);
}

static void stop(void *context)
{
    hc_flow_stop(&((struct trials *)context)->flow);
}

bool hc_flow_tune(const struct hc_flow *flow, const struct hc_fields *fields, struct hc_session *session,
                  const struct hc_tuner *tuner, const char *path, GError **error)
{
    struct trials trials = {.unstarted = flow, .fields = fields};
    return hc_tune(tuner, &(struct hc_tunable){"flow", false, start, advance, stop, &trials}, session, path, error);
}
