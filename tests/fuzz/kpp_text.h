/* Reads generated text as a KPP file, and binds what loads, which checks that the model is whole. */
#ifndef TESTS_FUZZ_KPP_TEXT_H
#define TESTS_FUZZ_KPP_TEXT_H

#include <stdint.h>

#include "mechanisms/plan/bind.h"
#include "mechanisms/readers/kpp/kpp.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* An include with a slash could name a file outside the fuzzer's own folder. */
static bool leaves_folder(const char *text)
{
    bool slash_matters = false;
    for (const char *c = text; *c; c++) {
        if (g_ascii_strncasecmp(c, "include", 7) == 0 || g_ascii_strncasecmp(c, "model", 5) == 0)
            slash_matters = true;
        slash_matters &= *c != '\n';
        if (*c == '/' && slash_matters)
            return true;
    }
    return false;
}

static void read_kpp_text(const char *text)
{
    if (leaves_folder(text))
        return;
    g_autoptr(GError) error = NULL;
    struct hc_mechanism *mechanism = hc_read_kpp("fuzz.kpp", text, NULL, &error);
    g_assert(!mechanism != !error);
    if (!mechanism)
        return;
    g_autoptr(GArray) read = g_array_new(FALSE, FALSE, sizeof(struct hc_target));
    g_autoptr(GArray) missing = g_array_new(FALSE, FALSE, sizeof(struct hc_target));
    hc_find_inputs(mechanism, read, missing);
    hc_model_free(mechanism);
}

#endif
