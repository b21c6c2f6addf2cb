#include "tests/ppm/emulated_kernels.h"

void emulate_f32(const char *kernel, int groups, int threads, const struct argument *arguments);

int launcher_start(void **state)
{
    (void)state;
    return 0;
}

int launcher_stop(void **state)
{
    return launcher_start(state);
}

void launch(const char *kernel, int groups, int threads, const struct argument *arguments, int count)
{
    (void)count;
    (g_str_has_suffix(kernel, "_f64") ? emulate_f64 : emulate_f32)(kernel, groups, threads, arguments);
}
