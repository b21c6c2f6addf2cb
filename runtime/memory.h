/* How much memory the job may take, and how much it has taken. */
#ifndef RUNTIME_MEMORY_H
#define RUNTIME_MEMORY_H

#include <stdint.h>

#include "base/error.h"

/* Collective. Refuses if a rank, or the ranks of a node or a control group together, cannot have the bytes that each
 * asks for. The message reads "<what> needs ...". */
bool hc_memory_check(double bytes, const char *what, GError **error);

/* Collective. The sum over the ranks of each one's greatest resident size. */
int64_t hc_memory_peak(void);

#endif
