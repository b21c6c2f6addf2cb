/* Any C or Matlab is run or refused. The text serves as a block of statements and of functions, which the rates call.
 */
#include "tests/fuzz/kpp_text.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const kinds[] = {"RCONST", "RATES", "INIT"};
    g_autofree char *code = g_utf8_make_valid(size ? (const char *)data : "", (gssize)size);
    for (int in_c = 0; in_c < 2; in_c++) {
        g_autofree char *text = g_strdup_printf("#DEFVAR A; B;\n"
                                                "#EQUATIONS A = B : k + law1(TEMP); B = A : law2(2) + v(1);\n"
                                                "#INLINE %s_%s\n%s\n#ENDINLINE\n",
                                                in_c ? "C" : "MATLAB", kinds[size % 3], code);
        read_kpp_text(text);
    }
    return 0;
}
