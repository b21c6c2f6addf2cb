/* The release that these headers belong to, and that of the library that a program finds when it runs. */
#ifndef HETCHEM_VERSION_H
#define HETCHEM_VERSION_H

#include <hetchem/status.h>

#define HC_VERSION_MAJOR 0
#define HC_VERSION_MINOR 1
#define HC_VERSION_PATCH 0

/* "MAJOR.MINOR.PATCH" */
HC_API const char *hc_version(void);

#endif
