/* NVIDIA's run-time compiler. It is loaded when first needed, so hetchem builds and runs without it. */
#ifndef RUNTIME_NVRTC_H
#define RUNTIME_NVRTC_H

#include <hetchem/isa.h>

#include "base/error.h"

/* Machine code for a compute capability, such as 90, from text whose includes are written in but for the C library's.
 * Unless report is NULL, it gets what ptxas says of registers and spills, to be freed. */
GBytes *hc_nvrtc_compile(const char *text, int architecture, enum hc_precision precision, char **report,
                         GError **error);

#endif
