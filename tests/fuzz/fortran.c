/* Any Fortran is run or refused. The text serves as a block of statements and of procedures, which the rates call. */
#include "tests/fuzz/kpp_text.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autofree char *code = g_utf8_make_valid(size ? (const char *)data : "", (gssize)size);
    g_autofree char *text = g_strdup_printf("#DEFVAR A; B;\n#DEFFIX M;\n"
                                            "#EQUATIONS A = B : k + f(TEMP); B + M = A : g(2, x) + v(1);\n"
                                            "#INLINE F90_%s\n%s\n#ENDINLINE\n",
                                            size % 4 ? "RCONST" : "INIT", code);
    read_kpp_text(text);
    return 0;
}
