/* In the emulation, each image of a struct hc_program is one of these. */
#ifndef TESTS_GPU_EMULATED_LAUNCH_H
#define TESTS_GPU_EMULATED_LAUNCH_H

struct emulated_image {
    void (*run_thread)(void *launch); /* of a const struct hc_launch */
};

#endif
