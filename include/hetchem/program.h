/* The device code of one source file. The build defines hc_program_NAME for a file NAME.c or NAME.cu. */
#ifndef HETCHEM_PROGRAM_H
#define HETCHEM_PROGRAM_H

struct hc_program {
    const char *name;
    const char *text;      /* for OpenCL, which compiles it with HC_PRECISION defined */
    const void *images[2]; /* for CUDA, by enum hc_precision */
};

/* One build of a kernel for cores, as <hetchem/kernel.h> defines it. */
struct hc_kernel_build {
    void (*run)(const void *parameters, int items, int fields, void *const arrays[]);
};

#endif
