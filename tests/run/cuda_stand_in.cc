/* A stand-in for CUDA's runtime, to preload where there is no GPU. StarPU's CUDA driver and hetchem's codelets run
 * unchanged on it, and kernels run on the host's emulator. It says nothing of a real GPU's speed or rounding.
 *
 * Queued work waits until someone asks for it, new memory is NaN, and misuse aborts. The environment sets:
 *   STAND_IN_GPUS, STAND_IN_MEGABYTES   how many devices there are, and the memory of each
 *   STAND_IN_PARTITIONED                if 1, they are instances of one GPU, at one PCI address
 *   STAND_IN_KERNELS                    a folder that holds each NAME.fatbin and its host build, NAME.fatbin.so
 *   STAND_IN_FAIL                       "driver", "launch", "allocation" or "pin": which call goes wrong
 *   STAND_IN_TALLY                      a file that gets a line of JSON as the process ends */
#include <atomic>
#include <cstring>
#include <deque>
#include <filesystem>
#include <fstream>
#include <map>
#include <mutex>
#include <sstream>
#include <utility>

#include <cuda_runtime_api.h>
#include <dlfcn.h>

#include "tests/run/cuda_stand_in.h"
extern "C" {
#include "tests/emulator.h"
}

struct CUstream_st {
    int device;
    std::deque<std::function<void()>> waiting;
    size_t done = 0;
};

struct CUevent_st {
    cudaStream_t stream;
    size_t after;
    bool asked;
};

struct CUkern_st {
    kernel_binder bind;
    size_t most_shared_bytes;
};

namespace
{
enum { HOST = -1, LAUNCHES_BEFORE_FAILURE = 60, SHARED_BYTES = 227 << 10 };

struct block {
    size_t bytes;
    int device;
};

struct lock : std::lock_guard<std::recursive_mutex> {
    static inline std::recursive_mutex mutex;
    lock() : lock_guard(mutex)
    {
    }
};

std::map<const char *, block> blocks; /* device memory, and pinned memory on the host */
thread_local int current_device;

struct tally {
    size_t launches, copied_bytes, pageable_bytes;
    std::atomic<unsigned> opened; /* a bit for each device that has been given a context */
    ~tally()
    {
        if (const char *path = getenv("STAND_IN_TALLY"))
            std::ofstream(path, std::ios::app)
                << "{\"launches\": " << launches << ", \"copied_bytes\": " << copied_bytes
                << ", \"pageable_bytes\": " << pageable_bytes << ", \"opened\": " << opened << "}\n";
    }
} tally;

size_t setting(const char *name, size_t otherwise)
{
    return getenv(name) ? strtoul(getenv(name), nullptr, 10) : otherwise;
}

/* As CUDA does, this reads the list once. It takes only numbers. */
const std::vector<int> &visible_gpus()
{
    static const auto &gpus = *[] {
        auto *numbers = new std::vector<int>;
        const char *list = getenv("CUDA_VISIBLE_DEVICES");
        std::istringstream items(list ? list : "");
        for (std::string item; getline(items, item, ',');)
            numbers->push_back(std::stoi(item));
        while (!list && numbers->size() < setting("STAND_IN_GPUS", 1))
            numbers->push_back(static_cast<int>(numbers->size()));
        return numbers;
    }();
    return gpus;
}

bool fails(const char *call)
{
    return getenv("STAND_IN_FAIL") && strcmp(getenv("STAND_IN_FAIL"), call) == 0;
}

void require(bool condition, const char *rule)
{
    if (!condition) {
        fprintf(stderr, "CUDA stand-in: %s\n", rule);
        abort();
    }
}

const block *block_holding(const void *pointer, size_t bytes)
{
    const char *start = static_cast<const char *>(pointer);
    auto above = blocks.upper_bound(start);
    if (above == blocks.begin())
        return nullptr;
    --above;
    return start + bytes <= above->first + above->second.bytes ? &above->second : nullptr;
}

size_t free_bytes()
{
    size_t bytes = setting("STAND_IN_MEGABYTES", 1024) << 20;
    for (const auto &[start, held] : blocks)
        bytes -= held.device == current_device ? held.bytes : 0;
    return bytes;
}

cudaError_t allocate(void **pointer, size_t bytes, int device)
{
    lock held;
    tally.opened |= 1U << visible_gpus().at(current_device);
    if (device != HOST && bytes > free_bytes())
        return cudaErrorMemoryAllocation;
    require(posix_memalign(pointer, 256, bytes) == 0, "the host is out of memory");
    blocks[static_cast<char *>(memset(*pointer, 0xff, bytes))] = {bytes, device};
    return cudaSuccess;
}

cudaError_t forget(void *pointer)
{
    lock held;
    require(!pointer || blocks.erase(static_cast<char *>(pointer)),
            "only what was allocated or pinned can be given back");
    return cudaSuccess;
}

cudaError_t run_until(cudaStream_t stream, size_t count)
{
    lock held;
    for (; stream && stream->done < count && !stream->waiting.empty(); stream->done++) {
        stream->waiting.front()();
        stream->waiting.pop_front();
    }
    return cudaSuccess;
}

void check_copy(void *to, const void *from, size_t bytes, cudaMemcpyKind kind)
{
    const block *target = block_holding(to, bytes), *source = block_holding(from, bytes);
    require((target && target->device != HOST) == (kind != cudaMemcpyDeviceToHost) &&
                (source && source->device != HOST) == (kind != cudaMemcpyHostToDevice),
            "a copy must go the way that it says, within its buffers");
    tally.copied_bytes += bytes;
    tally.pageable_bytes += target && source ? 0 : bytes;
}
} // namespace

/* clang-format off */
cudaError_t cudaSetDevice(int device) { tally.opened |= 1U << visible_gpus().at(current_device = device); return cudaSuccess; }
cudaError_t cudaGetLastError() { return cudaSuccess; }
cudaError_t cudaDeviceReset() { return cudaSuccess; }
cudaError_t cudaDeviceSynchronize() { return cudaSuccess; }
cudaError_t cudaDeviceCanAccessPeer(int *can, int, int) { *can = 0; return cudaSuccess; }
cudaError_t cudaFree(void *pointer) { forget(pointer); free(pointer); return cudaSuccess; }
cudaError_t cudaFreeHost(void *pointer) { return cudaFree(pointer); }
cudaError_t cudaHostAlloc(void **pointer, size_t bytes, unsigned) { return allocate(pointer, bytes, HOST); }
cudaError_t cudaHostUnregister(void *pointer) { return forget(pointer); }
cudaError_t cudaMemset(void *pointer, int value, size_t bytes) { memset(pointer, value, bytes); return cudaSuccess; }
cudaError_t cudaStreamCreateWithFlags(cudaStream_t *stream, unsigned) { *stream = new CUstream_st{current_device, {}}; return cudaSuccess; }
cudaError_t cudaStreamSynchronize(cudaStream_t stream) { return run_until(stream, SIZE_MAX); }
cudaError_t cudaStreamQuery(cudaStream_t stream) { return run_until(stream, SIZE_MAX); }
cudaError_t cudaStreamDestroy(cudaStream_t stream) { run_until(stream, SIZE_MAX); delete stream; return cudaSuccess; }
cudaError_t cudaEventCreateWithFlags(cudaEvent_t *event, unsigned) { *event = new CUevent_st{}; return cudaSuccess; }
cudaError_t cudaEventSynchronize(cudaEvent_t event) { return run_until(event->stream, event->after); }
cudaError_t cudaEventDestroy(cudaEvent_t event) { delete event; return cudaSuccess; }
cudaError_t cudaLibraryUnload(cudaLibrary_t) { return cudaSuccess; }
/* clang-format on */

cudaError_t cudaGetDeviceCount(int *count)
{
    *count = fails("driver") ? 0 : static_cast<int>(visible_gpus().size());
    return *count ? cudaSuccess : fails("driver") ? cudaErrorInsufficientDriver : cudaErrorNoDevice;
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp *properties, int device)
{
    *properties = {};
    strcpy(properties->name, "stand-in");
    properties->totalGlobalMem = setting("STAND_IN_MEGABYTES", 1024) << 20;
    properties->sharedMemPerBlockOptin = SHARED_BYTES;
    properties->maxThreadsPerBlock = 1024;
    properties->multiProcessorCount = properties->concurrentKernels = properties->unifiedAddressing = 1;
    properties->pciBusID = 0x40 + (setting("STAND_IN_PARTITIONED", 0) ? 0 : visible_gpus().at(device));
    properties->uuid.bytes[15] = static_cast<char>(1 + visible_gpus().at(device));
    return cudaSuccess;
}

cudaError_t cudaMemGetInfo(size_t *free, size_t *total)
{
    lock held;
    *free = free_bytes();
    *total = setting("STAND_IN_MEGABYTES", 1024) << 20;
    return cudaSuccess;
}

cudaError_t cudaMalloc(void **pointer, size_t bytes)
{
    /* StarPU's own requests are whole megabytes. */
    return fails("allocation") && bytes % (1 << 20) ? cudaErrorMemoryAllocation
                                                    : allocate(pointer, bytes, current_device);
}

cudaError_t cudaHostRegister(void *pointer, size_t bytes, unsigned)
{
    lock held;
    tally.opened |= 1U << visible_gpus().at(current_device);
    if (fails("pin") && bytes % (1 << 20))
        return cudaErrorMemoryAllocation;
    require(!block_holding(pointer, 1), "memory cannot be pinned twice");
    blocks[static_cast<char *>(pointer)] = {bytes, HOST};
    return cudaSuccess;
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes *attributes, const void *pointer)
{
    lock held;
    const block *found = block_holding(pointer, 1);
    *attributes = {};
    attributes->type = !found                  ? cudaMemoryTypeUnregistered
                       : found->device == HOST ? cudaMemoryTypeHost
                                               : cudaMemoryTypeDevice;
    attributes->device = found ? found->device : HOST;
    return cudaSuccess;
}

cudaError_t cudaMemcpy(void *to, const void *from, size_t bytes, cudaMemcpyKind)
{
    memcpy(to, from, bytes);
    return cudaSuccess;
}

cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t bytes, cudaMemcpyKind kind, cudaStream_t stream)
{
    lock held;
    check_copy(to, from, bytes, kind);
    stream->waiting.emplace_back([=] { memcpy(to, from, bytes); });
    return cudaSuccess;
}

cudaError_t cudaMemcpyPeer(void *to, int, const void *from, int, size_t bytes)
{
    return cudaMemcpy(to, from, bytes, cudaMemcpyDeviceToDevice);
}

cudaError_t cudaMemcpyPeerAsync(void *to, int, const void *from, int, size_t bytes, cudaStream_t stream)
{
    return cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToDevice, stream);
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream)
{
    lock held;
    *event = {stream, stream->done + stream->waiting.size(), false};
    return cudaSuccess;
}

cudaError_t cudaEventQuery(cudaEvent_t event)
{
    return std::exchange(event->asked, true) ? cudaEventSynchronize(event) : cudaErrorNotReady;
}

cudaError_t cudaLibraryLoadData(cudaLibrary_t *library, const void *image, cudaJitOption *, void **, unsigned,
                                cudaLibraryOption *, void **, unsigned)
{
    for (const auto &file : std::filesystem::directory_iterator(getenv("STAND_IN_KERNELS"))) {
        if (file.path().extension() != ".fatbin")
            continue;
        std::ifstream stream(file.path(), std::ios::binary);
        const std::string code{std::istreambuf_iterator<char>(stream), {}};
        if (!std::equal(code.begin(), code.end(), static_cast<const char *>(image), std::equal_to()))
            continue;
        *library = static_cast<cudaLibrary_t>(dlopen((file.path().string() + ".so").c_str(), RTLD_NOW));
        require(*library, dlerror());
        return cudaSuccess;
    }
    return cudaErrorInvalidKernelImage;
}

cudaError_t cudaLibraryGetKernel(cudaKernel_t *kernel, cudaLibrary_t library, const char *name)
{
    void *binder = dlsym(library, (std::string("bind_") + name).c_str());
    *kernel = new CUkern_st{reinterpret_cast<kernel_binder>(binder), 48 << 10};
    return binder ? cudaSuccess : cudaErrorSymbolNotFound;
}

cudaError_t cudaFuncSetAttribute(const void *kernel, cudaFuncAttribute attribute, int value)
{
    require(attribute == cudaFuncAttributeMaxDynamicSharedMemorySize, "no other attribute is known here");
    static_cast<cudaKernel_t>(const_cast<void *>(kernel))->most_shared_bytes = value;
    return value <= SHARED_BYTES ? cudaSuccess : cudaErrorInvalidValue;
}

cudaError_t cudaLaunchKernel(const void *function, dim3 grid, dim3 group, void **arguments, size_t shared_bytes,
                             cudaStream_t stream)
{
    lock held;
    const auto *kernel = static_cast<const CUkern_st *>(function);
    require(stream && stream->device == current_device, "a launch needs a stream of the current device");
    if (grid.x == 0 || group.x == 0 || group.x > 1024 || shared_bytes > kernel->most_shared_bytes)
        return cudaErrorInvalidConfiguration;
    if (++tally.launches > LAUNCHES_BEFORE_FAILURE && fails("launch"))
        return cudaErrorLaunchOutOfResources;

    stream->waiting.emplace_back([=, bound = kernel->bind(arguments)]() mutable {
        for (const void *pointer : bound.pointers) {
            const block *found = block_holding(pointer, 1);
            require(!pointer || (found && found->device == stream->device), "a kernel's buffers must be on its device");
        }
        emulate_launch(
            grid.x, group.x, shared_bytes, [](void *bound) { static_cast<bound_kernel *>(bound)->thread(); }, &bound);
    });
    return cudaSuccess;
}
