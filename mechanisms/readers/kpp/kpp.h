/* The KPP language, in the dialects of KPP 2 and 3, WRF-Chem, GEOS-Chem and the MCM. */
#ifndef MECHANISMS_READERS_KPP_KPP_H
#define MECHANISMS_READERS_KPP_KPP_H

#include "mechanisms/model/mechanism.h"

/* text is that of the file path, beside which includes are sought. rate_laws may be NULL. */
struct hc_mechanism *hc_read_kpp(const char *path, const char *text, const char *const *rate_laws, GError **error);

#endif
