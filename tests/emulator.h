/* Runs device kernels on the host. A test defines HC_EMULATED, includes the kernel's source, and launches it here. */
#ifndef TESTS_EMULATOR_H
#define TESTS_EMULATOR_H

#include <stddef.h>

/* Calls thread(arguments) once for each thread of each group. Between two barriers the threads run one after another,
 * in an order that reverses at each barrier, so that a missing barrier changes the result. Scratch memory starts as
 * NaN. Fails the test if the threads of a group do not all reach the same number of barriers. */
void emulate_launch(int groups, int threads, size_t scratch_bytes, void (*thread)(void *arguments), void *arguments);

#endif
