#include "mechanisms/generate/writer.h"

enum { PART_BYTES = 100000, WINDOW_ELEMENTS = 256 };

static void begin_part(struct hc_writer *writer)
{
    HC_WRITE(writer, "PART %s_%s_%d(%s)\n{\nconst hc_real *const c = %s_coefficients;\n", writer->prefix,
             writer->signature->name, writer->parts++, writer->signature->parameters, writer->prefix);
    HC_WRITE(writer, "const double *const d = %s_wide_coefficients;\n", writer->prefix);
    writer->part_start = writer->text->len;
}

void hc_begin_function(struct hc_writer *writer, const struct hc_signature *signature)
{
    writer->signature = signature;
    writer->parts = 0;
    begin_part(writer);
}

void hc_end_function(struct hc_writer *writer)
{
    const struct hc_signature *signature = writer->signature;
    HC_WRITE(writer, "}\n\nstatic void %s_%s(%s)\n{\n", writer->prefix, signature->name, signature->public_parameters);
    for (int part = 0; part < writer->parts; part++)
        HC_WRITE(writer, "%s_%s_%d(%s);\n", writer->prefix, signature->name, part, signature->arguments);
    HC_WRITE(writer, "}\n\n");
}

void hc_begin_block(struct hc_writer *writer, int count)
{
    if (writer->text->len - writer->part_start > PART_BYTES) {
        HC_WRITE(writer, "}\n\n");
        begin_part(writer);
    }
    writer->windows = g_hash_table_new(NULL, NULL);
    HC_WRITE(writer, "{\n%s t", writer->signature->vector);
    for (int i = 0; i < count; i++)
        HC_WRITE(writer, ", a%d", i);
    HC_WRITE(writer, ";\n");
}

void hc_end_block(struct hc_writer *writer)
{
    g_clear_pointer(&writer->windows, g_hash_table_unref);
    HC_WRITE(writer, "}\nFENCE;\n");
}

struct hc_reference hc_element(struct hc_writer *writer, enum hc_array_name array, int index)
{
    static const char *const names[HC_ARRAYS] = {"k", "y", "p", "f", "x", "lu", "c", "d"};
    const int window = index / WINDOW_ELEMENTS, middle = window * WINDOW_ELEMENTS + WINDOW_ELEMENTS / 2;
    if (g_hash_table_add(writer->windows, GINT_TO_POINTER(window * HC_ARRAYS + array)))
        HC_WRITE(writer, "WINDOW(%s%d, %s, %d);\n", names[array], window, names[array], middle);
    struct hc_reference reference;
    g_snprintf(reference.text, sizeof reference.text, "%s%d[%d]", names[array], window, index - middle);
    return reference;
}
