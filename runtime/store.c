#include "runtime/store.h"

#include <sys/mman.h>

#include "runtime/workers.h"

static int64_t registered_handles;

static starpu_data_handle_t register_bytes(int home, void *memory, size_t bytes)
{
    starpu_data_handle_t handle;
    starpu_vector_data_register(&handle, home, (uintptr_t)memory, bytes, 1);
    __atomic_fetch_add(&registered_handles, 1, __ATOMIC_RELAXED);
    return handle;
}

int64_t hc_registered_handles(void)
{
    return __atomic_load_n(&registered_handles, __ATOMIC_RELAXED);
}

bool hc_store_create(struct hc_store *store, size_t bytes, const void *contents, GError **error)
{
    const size_t mapped = MAX(bytes, 1);
    void *memory = mmap(NULL, mapped, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED)
        return hc_fail(error, HC_BAD_INPUT, "%s cannot allocate %zu more bytes: %s; use a smaller grid or more nodes",
                       g_get_host_name(), bytes, g_strerror(errno));
    /* A sweep across x strides over many small pages. */
    madvise(memory, mapped, MADV_HUGEPAGE);
    if (contents)
        memcpy(memory, contents, bytes);

    *store = (struct hc_store){.memory = memory, .bytes = mapped, .pinned = hc_workers.of_kind[HC_CUDA] > 0};
    store->handle = register_bytes(STARPU_MAIN_RAM, memory, mapped);
    store->pinned = store->pinned && hc_host_pin(memory, mapped, error);
    return store->pinned || !hc_workers.of_kind[HC_CUDA];
}

void hc_store_destroy(struct hc_store *store)
{
    if (!store->memory)
        return;
    starpu_data_unregister_no_coherency(store->handle);
    if (store->pinned)
        hc_host_unpin(store->memory);
    munmap(store->memory, store->bytes);
    *store = (struct hc_store){0};
}

const void *hc_store_acquire(const struct hc_store *store)
{
    starpu_data_acquire(store->handle, STARPU_R);
    return store->memory;
}

void hc_store_release(const struct hc_store *store)
{
    starpu_data_release(store->handle);
}

starpu_data_handle_t hc_temporary_new(size_t bytes)
{
    return register_bytes(-1, NULL, bytes);
}
