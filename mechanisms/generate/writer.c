#include "mechanisms/generate/writer.h"

#include <stdbool.h>

/* This code is so long that fetching it sets the pace, and an instruction is three bytes shorter if its operand is
 * close to a pointer. For AVX-512 that is a window of 256 elements, of which a block keeps as many as it needs. For
 * others it is 256 bytes, so each array has one near pointer, which moves where the next few uses repay that. */
enum { PART_BYTES = 140000, WINDOW_ELEMENTS = 256, USES_WORTH_MOVING = 4 };

static const struct {
    const char *name;
    int near_elements, lookahead;
} arrays[HC_ARRAYS] = {{"k", 8, 12}, {"y", 8, 12},  {"p", 8, 12},  {"f", 8, 12},
                       {"x", 8, 12}, {"lu", 8, 12}, {"c", 32, 24}, {"d", 32, 24}};

/* Until its block ends, the text refers to an element as this mark, the array's letter from A, and the index. */
#define MARK '@'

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

    HC_WRITE(writer, "{\n%s t", writer->signature->vector);
    for (int i = 0; i < count; i++)
        HC_WRITE(writer, ", a%d", i);
    HC_WRITE(writer, ";\n");
    writer->block_start = writer->text->len;
}

/* How a block reaches one array. */
struct reach {
    GArray *uses; /* the indexes, in the order of the text */
    guint next;
    bool has_near, near_in_line; /* a line that has used the near pointer cannot move it */
    int near_first;
    GHashTable *windows;
};

static int uses_ahead(const struct reach *reach, enum hc_array_name array, int first)
{
    int count = 0;
    for (guint i = reach->next; i < MIN(reach->uses->len, reach->next + arrays[array].lookahead); i++)
        count += (guint)(g_array_index(reach->uses, int, i) - first) < (guint)arrays[array].near_elements;
    return count;
}

static bool is_near(const struct reach *reach, enum hc_array_name array, int index)
{
    return reach->has_near && (guint)(index - reach->near_first) < (guint)arrays[array].near_elements;
}

static void move_near(GString *text, struct reach *reach, enum hc_array_name array, int index)
{
    const int width = arrays[array].near_elements;
    int best = index;
    for (int first = index - 1; first > index - width && first >= 0; first--)
        best = uses_ahead(reach, array, first) > uses_ahead(reach, array, best) ? first : best;
    const int kept = reach->has_near ? uses_ahead(reach, array, reach->near_first) : 0;
    if (uses_ahead(reach, array, best) - kept < USES_WORTH_MOVING)
        return;
    g_string_append_printf(text, "%s(%s, %d);\n", reach->has_near ? "MOVE_NEAR" : "NEAR", arrays[array].name,
                           best + width / 2);
    reach->has_near = true;
    reach->near_first = best;
}

/* Adds the array's next use to the line, and the pointers that it needs to the text. */
static void write_use(GString *text, GString *line, struct reach *reach, enum hc_array_name array)
{
    const char *name = arrays[array].name;
    const int index = g_array_index(reach->uses, int, reach->next), window = index / WINDOW_ELEMENTS;
    const int middle = window * WINDOW_ELEMENTS + WINDOW_ELEMENTS / 2;
    if (g_hash_table_add(reach->windows, GINT_TO_POINTER(window)))
        g_string_append_printf(text, "WINDOW(%s%d, %s, %d);\n", name, window, name, middle);
    if (!is_near(reach, array, index) && !reach->near_in_line)
        move_near(text, reach, array, index);
    if (is_near(reach, array, index))
        g_string_append_printf(line, "AT(%s%d[%d], %s_near[%d])", name, window, index - middle, name,
                               index - reach->near_first - arrays[array].near_elements / 2);
    else
        g_string_append_printf(line, "%s%d[%d]", name, window, index - middle);
    reach->near_in_line |= is_near(reach, array, index);
    reach->next++;
}

void hc_end_block(struct hc_writer *writer)
{
    g_autofree char *block = g_strdup(writer->text->str + writer->block_start);
    g_autoptr(GString) line = g_string_new(NULL);
    struct reach reaches[HC_ARRAYS];
    for (int array = 0; array < HC_ARRAYS; array++)
        reaches[array] =
            (struct reach){g_array_new(FALSE, FALSE, sizeof(int)), .windows = g_hash_table_new(NULL, NULL)};
    for (const char *c = strchr(block, MARK); c; c = strchr(c + 1, MARK))
        g_array_append_vals(reaches[c[1] - 'A'].uses, &(int){(int)g_ascii_strtoll(c + 2, NULL, 10)}, 1);

    g_string_truncate(writer->text, writer->block_start);
    for (const char *c = block; *c; c++) {
        if (*c == MARK) {
            write_use(writer->text, line, &reaches[c[1] - 'A'], c[1] - 'A');
            c += 1 + strspn(c + 2, "0123456789");
            continue;
        }
        g_string_append_c(line, *c);
        if (*c != '\n')
            continue;
        g_string_append(writer->text, line->str);
        g_string_truncate(line, 0);
        for (int array = 0; array < HC_ARRAYS; array++)
            reaches[array].near_in_line = false;
    }
    for (int array = 0; array < HC_ARRAYS; array++) {
        g_array_unref(reaches[array].uses);
        g_hash_table_unref(reaches[array].windows);
    }
    HC_WRITE(writer, "}\nFENCE;\n");
}

struct hc_reference hc_element(enum hc_array_name array, int index)
{
    struct hc_reference reference;
    g_snprintf(reference.text, sizeof reference.text, "%c%c%d", MARK, 'A' + array, index);
    return reference;
}
