/* What a rehearsal of check-gpu needs beyond tests/run/cuda_stand_in.cc: strided copies, and NVRTC.
 *
 * A bare root has no compiler. So a text is left in STAND_IN_KERNELS as NAME.text, and rehearse.py, outside that root,
 * answers with NAME.fatbin.so and then NAME.fatbin. The image is the name. */
#include <filesystem>
#include <fstream>
#include <string>

#include <cuda_runtime_api.h>
#include <unistd.h>

cudaError_t cudaMemcpy2DAsync(void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t width, size_t rows,
                              cudaMemcpyKind kind, cudaStream_t stream)
{
    for (size_t row = 0; row < rows; row++)
        cudaMemcpyAsync(static_cast<char *>(to) + row * to_pitch, static_cast<const char *>(from) + row * from_pitch,
                        width, kind, stream);
    return cudaSuccess;
}

struct program {
    std::string text, name;
};

extern "C" int nvrtcCompileProgram(program *p, int count, const char *const *options)
{
    const std::string macro = "-DHC_PRECISION=";
    std::string bits;
    for (int i = 0; i < count; i++)
        if (std::string(options[i]).rfind(macro, 0) == 0)
            bits = options[i] + macro.size();
    p->name = std::to_string(std::hash<std::string>()(p->text)) + ".f" + bits;
    const std::string path = getenv("STAND_IN_KERNELS") + ("/" + p->name), draft = path + std::to_string(getpid());
    std::ofstream(draft) << p->text;
    std::filesystem::rename(draft, path + ".text");
    while (!std::filesystem::exists(path + ".fatbin"))
        usleep(100000);
    return 0;
}

/* clang-format off */
extern "C" {
int nvrtcCreateProgram(program **p, const char *text, const char *, int, const void *, const void *) { *p = new program{text, ""}; return 0; }
int nvrtcGetProgramLogSize(program *, size_t *bytes) { *bytes = 1; return 0; }
int nvrtcGetProgramLog(program *, char *log) { *log = 0; return 0; }
int nvrtcGetCUBINSize(program *p, size_t *bytes) { *bytes = p->name.size(); return 0; }
int nvrtcGetCUBIN(program *p, char *image) { p->name.copy(image, p->name.size()); return 0; }
int nvrtcDestroyProgram(program **p) { delete *p; return 0; }
}
/* clang-format on */
