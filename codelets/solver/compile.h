/* Turns generated text into a program that a device can load. */
#ifndef CODELETS_SOLVER_COMPILE_H
#define CODELETS_SOLVER_COMPILE_H

#include "runtime/launch.h"

/* OpenCL compiles the text as it loads it. For CUDA, NVRTC does so now, unless the kernel cache has its code. The
 * program lasts as long as the process, since queues know a program by its address. */
const struct hc_program *hc_program_from_text(const char *text, const struct hc_device *device,
                                              enum hc_precision precision, GError **error);

/* The file NAME.EXTENSION of the kernel cache, or NULL if it is absent or damaged. */
GBytes *hc_device_cache_read(const char *name, const char *extension);
/* A cache that cannot be written costs the next run time, and nothing else. */
void hc_device_cache_write(const char *name, const char *extension, const void *contents, size_t bytes);

#endif
