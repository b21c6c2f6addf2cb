#include "runtime/nvrtc.h"

#include <dlfcn.h>

/* As in nvrtc.h. Each returns 0 on success. */
struct nvrtc {
    int (*create)(void **program, const char *text, const char *name, int header_count, const char *const *headers,
                  const char *const *header_names);
    int (*compile)(void *program, int option_count, const char *const *options);
    int (*log_size)(void *program, size_t *bytes);
    int (*log)(void *program, char *log);
    int (*image_size)(void *program, size_t *bytes);
    int (*image)(void *program, char *image);
    int (*destroy)(void **program);
};

/* dlopen, unlike GModule, searches the folder of the CUDA that hetchem was built with. */
static void *open_library(void)
{
    const char *named = g_getenv("HETCHEM_NVRTC");
    if (named && *named)
        return dlopen(named, RTLD_NOW);
    void *library = dlopen("libnvrtc.so.13", RTLD_NOW);
    return library ? library : dlopen("libnvrtc.so.12", RTLD_NOW);
}

static bool load(struct nvrtc *nvrtc, GError **error)
{
    void *library = open_library();
    if (library && (nvrtc->create = dlsym(library, "nvrtcCreateProgram")) &&
        (nvrtc->compile = dlsym(library, "nvrtcCompileProgram")) &&
        (nvrtc->log_size = dlsym(library, "nvrtcGetProgramLogSize")) &&
        (nvrtc->log = dlsym(library, "nvrtcGetProgramLog")) &&
        (nvrtc->image_size = dlsym(library, "nvrtcGetCUBINSize")) && (nvrtc->image = dlsym(library, "nvrtcGetCUBIN")) &&
        (nvrtc->destroy = dlsym(library, "nvrtcDestroyProgram")))
        return true;
    hc_fail(error, HC_FAILED, "NVRTC is missing (%s); name its library in HETCHEM_NVRTC", dlerror());
    return false;
}

/* NVRTC has the C library's functions, but none of its headers. */
static const char integers[] = "typedef unsigned short uint16_t; typedef int int32_t; typedef unsigned uint32_t;\n"
                               "typedef long int64_t; typedef unsigned long uint64_t;\n";
static const char *const header_names[] = {"math.h", "stdint.h", "stddef.h", "stdbool.h", "string.h"};
static const char *const headers[] = {
    "#define INFINITY __int_as_float(0x7f800000)\n#define NAN __int_as_float(0x7fc00000)\n", integers,
    "typedef long ptrdiff_t;\n", "", ""};

GBytes *hc_nvrtc_compile(const char *text, int architecture, enum hc_precision precision, char **report, GError **error)
{
    struct nvrtc nvrtc;
    void *program;
    if (!load(&nvrtc, error))
        return NULL;
    if (nvrtc.create(&program, text, "generated.cu", G_N_ELEMENTS(headers), headers, header_names) != 0) {
        hc_fail(error, HC_FAILED, "NVRTC cannot start");
        return NULL;
    }
    /* The same bits as a CPU, by the options that device.mk gives nvcc. C++20 is for designated initialisers. */
    g_autofree char *target = g_strdup_printf("--gpu-architecture=sm_%d", architecture);
    const bool single = precision == HC_SINGLE;
    const char *const options[] = {target,
                                   "--std=c++20",
                                   "--fmad=false",
                                   "--prec-div=true",
                                   "--prec-sqrt=true",
                                   single ? "--ftz=true" : "--ftz=false",
                                   single ? "-DHC_PRECISION=32" : "-DHC_PRECISION=64",
                                   "--disable-warnings",
                                   "--ptxas-options=-v"};
    size_t log_bytes = 0, bytes = 0;
    const bool compiled = nvrtc.compile(program, G_N_ELEMENTS(options), options) == 0 &&
                          nvrtc.image_size(program, &bytes) == 0 && bytes > 0;
    nvrtc.log_size(program, &log_bytes);
    g_autofree char *log = g_malloc0(log_bytes + 1);
    g_autofree char *image = g_malloc(bytes);
    nvrtc.log(program, log);
    const bool done = compiled && nvrtc.image(program, image) == 0;
    nvrtc.destroy(&program);
    if (!done) {
        hc_fail(error, HC_FAILED, "NVRTC says: %.600s", g_strchomp(log));
        return NULL;
    }
    if (report)
        *report = g_steal_pointer(&log);
    return g_bytes_new_take(g_steal_pointer(&image), bytes);
}
