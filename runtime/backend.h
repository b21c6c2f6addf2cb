/* What runtime/launch.c needs of CUDA and of OpenCL. */
#ifndef RUNTIME_BACKEND_H
#define RUNTIME_BACKEND_H

#include "runtime/launch.h"

/* Calls that can fail return NULL, or the reason, to be freed. */
struct hc_backend {
    void (*find)(GArray *devices);
    char *(*open)(const struct hc_device *device, void **stream);
    void (*close)(void *stream);
    char *(*wait)(void *stream);

    char *(*load)(void *stream, const struct hc_program *program, enum hc_precision precision, void **module);
    void (*unload)(void *module);
    char *(*find_kernel)(void *module, const char *name, void **kernel);
    void (*drop_kernel)(void *kernel);
    char *(*launch)(void *stream, void *kernel, const struct hc_launch *launch, int argument_count);

    char *(*allocate)(void *stream, size_t bytes, void **buffer);
    void (*release)(void *buffer);
    char *(*write)(void *stream, void *buffer, const void *from, size_t bytes);
    char *(*read)(void *stream, void *buffer, void *to, size_t bytes);

    /* CUDA alone: */
    char *(*fault)(void);
    void (*select)(const struct hc_device *device);
    char *(*pin)(void *memory, size_t bytes);
    void (*unpin)(void *memory);
};

extern const struct hc_backend hc_cuda_backend, hc_opencl_backend;

#endif
