/* A host may run with traps, another rounding or flush-to-zero. The library needs none of them, and leaves the host's
 * mode and flags as they were. */
#ifndef MECHANISMS_API_FLOAT_MODE_H
#define MECHANISMS_API_FLOAT_MODE_H

#include <fenv.h>

static inline fenv_t hc_enter_default_mode(void)
{
    fenv_t callers;
    fegetenv(&callers);
    fesetenv(FE_DFL_ENV);
    return callers;
}

static inline void hc_restore_mode(const fenv_t *callers)
{
    fesetenv(callers);
}

/* From here to the end of the block. */
#define HC_IN_DEFAULT_MODE                                                                                             \
    __attribute__((cleanup(hc_restore_mode), unused)) const fenv_t callers_mode = hc_enter_default_mode()

#endif
