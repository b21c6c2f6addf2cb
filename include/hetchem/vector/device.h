/* Entry points that compile as CUDA, as OpenCL C, and with -DHC_EMULATED for a test harness on the host.
 * A launch is a one-dimensional grid of groups of threads, and each thread is one lane of the vector primitive.
 *
 *   HC_KERNEL(64) scale(HC_GLOBAL hc_real *x, int count)      at most 64 threads in a group
 *   {
 *       HC_SHARED hc_real partial[64];
 *       ...
 *   }
 *
 * Shared memory whose size the launch gives takes HC_SCRATCH_PARAMETER after the last parameter, with no comma, and
 * HC_SCRATCH_BEGIN as the first statement. It is then hc_scratch, an array of double. */
#ifndef HETCHEM_VECTOR_DEVICE_H
#define HETCHEM_VECTOR_DEVICE_H

#include <hetchem/vector.h>

#if defined(__OPENCL_VERSION__)

#define HC_KERNEL(max_threads) __kernel void
#define HC_DEVICE_INLINE HC_INLINE
#define HC_SHARED __local
#define HC_SCRATCH_PARAMETER , __local double *hc_scratch
#define HC_SCRATCH_BEGIN (void)hc_scratch
#define hc_thread() ((int)get_local_id(0))
#define hc_group() ((int)get_group_id(0))
#define hc_group_size() ((int)get_local_size(0))
#define hc_group_count() ((int)get_num_groups(0))
#define hc_barrier() barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)

#elif defined(__CUDACC__)

/* Asking for only one resident group lets ptxas take more registers rather than spill. */
#define HC_KERNEL(max_threads) extern "C" __global__ void __launch_bounds__(max_threads, 1)
#define HC_DEVICE_INLINE static __device__ __forceinline__
#define HC_SHARED __shared__
#define HC_SCRATCH_PARAMETER
#define HC_SCRATCH_BEGIN extern __shared__ double hc_scratch[]
#define hc_thread() ((int)threadIdx.x)
#define hc_group() ((int)blockIdx.x)
#define hc_group_size() ((int)blockDim.x)
#define hc_group_count() ((int)gridDim.x)
#define hc_barrier() __syncthreads()

#elif defined(HC_EMULATED)

/* The harness runs one group at a time, and switches between its threads at each barrier. */
struct hc_emulated_thread {
    int thread, group, group_size, group_count;
    double *scratch;
};
extern struct hc_emulated_thread hc_emulated;
void hc_barrier(void);

#define HC_KERNEL(max_threads) static __attribute__((unused)) void
#define HC_DEVICE_INLINE HC_INLINE
#define HC_SHARED static
#define HC_SCRATCH_PARAMETER
#define HC_SCRATCH_BEGIN double *const hc_scratch = hc_emulated.scratch
#define hc_thread() (hc_emulated.thread)
#define hc_group() (hc_emulated.group)
#define hc_group_size() (hc_emulated.group_size)
#define hc_group_count() (hc_emulated.group_count)

#else
#error "compile this file as CUDA, as OpenCL, or with -DHC_EMULATED"
#endif

/* For a short kernel that waits on memory: the compiler saves registers, so that many groups are resident. */
#ifdef __CUDACC__
#define HC_LIGHT_KERNEL(max_threads) extern "C" __global__ void __launch_bounds__(max_threads)
#else
#define HC_LIGHT_KERNEL(max_threads) HC_KERNEL(max_threads)
#endif

#endif
