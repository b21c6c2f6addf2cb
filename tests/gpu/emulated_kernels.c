/* One file of the solver's kernels in one precision, compiled for the host as the struct emulated_image IMAGE. */
#define HC_EMULATED
#ifdef TEAM
#include "codelets/solver/solver_team.cu"
#else
#include "codelets/solver/solver_thread.cu"
#endif

#include <hetchem/vector/flush.h>

#include "runtime/launch.h"
#include "tests/gpu/emulated_launch.h"

#ifndef IMAGE
#define IMAGE thread_f64
#endif

#define BUFFER(i) (*(void *const *)launch->arguments[i].value)

static void run_thread(void *data)
{
    HC_FLUSH_IN_SINGLE;
    const struct hc_launch *launch = data;
    g_assert(launch->arguments[0].bytes == sizeof(struct hc_batch));
    __auto_type kernel = solve_cells;
#ifndef TEAM
    if (g_str_equal(launch->kernel, "set_up_cells"))
        kernel = set_up_cells;
#endif
    kernel(*(const struct hc_batch *)launch->arguments[0].value, BUFFER(1), BUFFER(2), BUFFER(3), BUFFER(4), BUFFER(5),
           BUFFER(6), BUFFER(7), BUFFER(8));
}

const struct emulated_image IMAGE = {run_thread};
