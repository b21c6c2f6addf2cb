#define HC_EMULATED
#include "tests/emulator.h"

#include <ucontext.h>

#include <hetchem/vector/device.h>

#include "tests/unit.h"

enum { STACK_BYTES = 256 << 10 };

struct hc_emulated_thread hc_emulated;

static struct {
    ucontext_t scheduler, *contexts;
    void (*thread)(void *);
    void *arguments;
    int finished;
} launch;

void hc_barrier(void)
{
    swapcontext(&launch.contexts[hc_thread()], &launch.scheduler);
}

static void run_thread(void)
{
    launch.thread(launch.arguments);
    launch.finished++;
}

static void run_group(char *stacks)
{
    const int threads = hc_group_size();
    for (int t = 0; t < threads; t++) {
        getcontext(&launch.contexts[t]);
        launch.contexts[t].uc_stack = (stack_t){.ss_sp = stacks + (size_t)t * STACK_BYTES, .ss_size = STACK_BYTES};
        launch.contexts[t].uc_link = &launch.scheduler;
        makecontext(&launch.contexts[t], run_thread, 0);
        /* Unused from here on; AddressSanitizer would clear its record of the whole stack at each switch. */
        launch.contexts[t].uc_stack = (stack_t){0};
    }
    launch.finished = 0;
    for (int round = hc_group(); launch.finished == 0; round++) {
        for (int t = 0; t < threads; t++) {
            hc_emulated.thread = round % 2 ? threads - 1 - t : t;
            swapcontext(&launch.scheduler, &launch.contexts[hc_thread()]);
        }
    }
    assert_int_equal(launch.finished, threads);
}

void emulate_launch(int groups, int threads, size_t scratch_bytes, void (*thread)(void *arguments), void *arguments)
{
    g_autofree char *stacks = g_malloc_n(threads, STACK_BYTES);
    g_autofree ucontext_t *contexts = g_new0(ucontext_t, threads);
    g_autofree double *scratch = g_malloc(scratch_bytes);
    launch.contexts = contexts;
    launch.thread = thread;
    launch.arguments = arguments;
    for (int group = 0; group < groups; group++) {
        hc_emulated = (struct hc_emulated_thread){0, group, threads, groups, scratch};
        if (scratch)
            memset(scratch, 0xff, scratch_bytes);
        run_group(stacks);
    }
}
