/* Where the StarPU worker that runs the caller queues its device's work. */
#ifndef RUNTIME_STREAM_H
#define RUNTIME_STREAM_H

#include <config.h>
#include <starpu.h>

#include "runtime/launch.h"

/* A cudaStream_t or a cl_command_queue; NULL for a core. */
static inline void *hc_worker_stream(enum hc_worker_kind kind G_GNUC_UNUSED)
{
    void *stream = NULL;
#ifdef HC_WITH_CUDA
    if (kind == HC_CUDA)
        stream = starpu_cuda_get_local_stream();
#endif
#ifdef HC_WITH_OPENCL
    if (kind == HC_OPENCL)
        starpu_opencl_get_current_queue((cl_command_queue *)&stream);
#endif
    return stream;
}

#endif
