/* Fuzzers' inputs as files that never reach a disk. */
#ifndef TESTS_FUZZ_MEMORY_FILE_H
#define TESTS_FUZZ_MEMORY_FILE_H

#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include <glib.h>

struct memory_file {
    int descriptor;
    char path[32];
};

static inline struct memory_file memory_file_open(const void *data, size_t size)
{
    struct memory_file file = {.descriptor = memfd_create("input", 0)};
    if (write(file.descriptor, data, size) != (ssize_t)size)
        abort();
    g_snprintf(file.path, sizeof file.path, "/proc/self/fd/%d", file.descriptor);
    return file;
}

#endif
