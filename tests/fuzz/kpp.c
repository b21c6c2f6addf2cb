/* Any text is a KPP mechanism or is refused. */
#include "tests/fuzz/kpp_text.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autofree char *text = g_utf8_make_valid(size ? (const char *)data : "", (gssize)size);
    read_kpp_text(text);
    return 0;
}
