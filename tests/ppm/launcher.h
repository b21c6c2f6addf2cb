/* Runs a device kernel on host arrays. A test program links one launcher: the host emulation, or a real device. */
#ifndef TESTS_PPM_LAUNCHER_H
#define TESTS_PPM_LAUNCHER_H

#include <stdbool.h>
#include <stddef.h>

/* An array, which may be NULL, or a value. */
struct argument {
    const void *data;
    size_t bytes;
    bool is_value;
};

#define VALUE(variable)                                                                                                \
    {                                                                                                                  \
        &(variable), sizeof(variable), true                                                                            \
    }

/* Both suit cmocka's groups. */
int launcher_start(void **state);
int launcher_stop(void **state);

/* The kernel's name ends in _f32 or _f64. Arrays that it changes are changed on return. */
void launch(const char *kernel, int groups, int threads, const struct argument *arguments, int count);

#endif
