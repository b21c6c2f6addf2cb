/* Any bytes give a whole table of finite numbers, or an error. */
#include <math.h>

#include "formats/csv.h"
#include "tests/fuzz/memory_file.h"

static bool is_known(const char *name, G_GNUC_UNUSED const void *context, GError **error)
{
    return g_ascii_isupper(*name) || hc_fail(error, HC_BAD_INPUT, "no such name");
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const struct memory_file file = memory_file_open(data, size);
    g_autoptr(GError) error = NULL;
    struct hc_csv *table = hc_csv_read(file.path, is_known, NULL, &error);
    g_assert(!table != !error);
    if (table) {
        g_assert(table->lines->len > 0 && table->values->len == table->lines->len * table->names->len);
        for (guint i = 0; i < table->values->len; i++)
            g_assert(isfinite(g_array_index(table->values, double, i)));
    }
    hc_csv_free(table);
    close(file.descriptor);
    return 0;
}
