#include <hetchem/isa.h>

#include "base/error.h"

const char *hc_isa_name(enum hc_isa isa)
{
#ifdef __x86_64__
    static const char *const names[HC_ISA_COUNT] = {"scalar", "sse2", "avx2", "avx512"};
#else
    static const char *const names[HC_ISA_COUNT] = {"scalar", "generic", "avx2", "avx512"};
#endif
    return (unsigned)isa < HC_ISA_COUNT ? names[isa] : NULL;
}

bool hc_isa_available(enum hc_isa isa)
{
#ifdef __x86_64__
    if (isa == HC_ISA_AVX2)
        return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
    if (isa == HC_ISA_AVX512)
        return __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
               __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512bw");
#endif
    return isa == HC_ISA_SCALAR || isa == HC_ISA_BASELINE;
}

enum hc_status hc_isa_choose(enum hc_isa *isa, struct hc_error *error)
{
    const char *forced = g_getenv("HETCHEM_ISA");
    g_autoptr(GString) offered = g_string_new(NULL);
    for (int candidate = HC_ISA_COUNT - 1; candidate >= 0; candidate--) {
        if (!hc_isa_available(candidate))
            continue;
        if (!forced || !*forced || g_ascii_strcasecmp(forced, hc_isa_name(candidate)) == 0) {
            if (isa)
                *isa = candidate;
            return HC_OK;
        }
        g_string_append_printf(offered, "%s%s", offered->len ? ", " : "", hc_isa_name(candidate));
    }
    GError *cause = NULL;
    hc_fail(&cause, HC_BAD_INPUT, "HETCHEM_ISA is '%s', but this processor runs only %s", forced, offered->str);
    return hc_error_export(cause, error);
}
