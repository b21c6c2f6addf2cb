#include "drivers/weather/gridded.h"

struct hc_gridded *hc_gridded_open(const struct hc_air *air G_GNUC_UNUSED,
                                   const struct hc_gridded_request *request G_GNUC_UNUSED, GError **error)
{
    hc_fail(error, HC_BAD_INPUT, "gridded fields cannot be read yet");
    return NULL;
}

void hc_gridded_free(struct hc_gridded *field G_GNUC_UNUSED)
{
}

bool hc_gridded_read(struct hc_gridded *field G_GNUC_UNUSED, int record G_GNUC_UNUSED, struct hc_box box G_GNUC_UNUSED,
                     double *values G_GNUC_UNUSED, GError **error G_GNUC_UNUSED)
{
    return false;
}
