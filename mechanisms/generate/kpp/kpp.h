/* Source files that stand in for those that KPP writes. */
#ifndef MECHANISMS_GENERATE_KPP_KPP_H
#define MECHANISMS_GENERATE_KPP_KPP_H

#include <hetchem/solver.h>

#include "mechanisms/model/mechanism.h"

/* Each file's name and then its text, in an order in which they compile, for g_strfreev; or NULL. The remark gets what
 * the host must take from KPP, if anything. */
char **hc_kpp_write(const struct hc_mechanism *mechanism, struct hc_solver_options options, const char *name,
                    const char *origin, GString *remark, GError **error);

#endif
