/* What this library is and has, and how it meets callers that were compiled for another release. */
#include <hetchem/version.h>

#include "mechanisms/api/solver.h"

extern const struct hc_engine_calls hc_openmp_engine;
/* Only libhetchem-starpu defines it. */
extern const struct hc_engine_calls hc_starpu_engine __attribute__((weak, visibility("hidden")));

const char *hc_version(void)
{
    return G_STRINGIFY(HC_VERSION_MAJOR) "." G_STRINGIFY(HC_VERSION_MINOR) "." G_STRINGIFY(HC_VERSION_PATCH);
}

bool hc_engine_find(enum hc_engine engine, const struct hc_engine_calls **calls, GError **error)
{
    *calls = NULL;
    switch (engine) {
    case HC_ENGINE_CALLER:
        return true;
    case HC_ENGINE_OPENMP:
        *calls = &hc_openmp_engine;
        return hc_openmp_engine.start || hc_fail(error, HC_BAD_INPUT, "this libhetchem was built without OpenMP");
    case HC_ENGINE_STARPU:
        *calls = &hc_starpu_engine;
        return *calls || hc_fail(error, HC_BAD_INPUT,
                                 "the StarPU engine needs libhetchem-starpu; link it in place of libhetchem");
    }
    return hc_fail(error, HC_BAD_INPUT, "there is no engine number %d", (int)engine);
}

bool hc_engine_available(enum hc_engine engine)
{
    const struct hc_engine_calls *calls;
    return hc_engine_find(engine, &calls, NULL);
}

bool hc_copy_sized(void *ours, size_t our_size, const void *theirs, size_t their_size, const char *name, GError **error)
{
    for (size_t byte = our_size; byte < their_size; byte++)
        if (((const char *)theirs)[byte])
            return hc_fail(error, HC_BAD_INPUT, "the %s set a field that libhetchem %s lacks; use a newer library",
                           name, hc_version());
    memcpy(ours, theirs, MIN(our_size, their_size));
    return true;
}
