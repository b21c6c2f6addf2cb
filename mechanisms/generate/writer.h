/* The text of a generated function: its parts, its blocks, and its references to arrays. */
#ifndef MECHANISMS_GENERATE_WRITER_H
#define MECHANISMS_GENERATE_WRITER_H

#include <glib.h>

/* A function's arrays, by their names in the text: k, y, p, f, x, lu, c, the plan's coefficients, and d, the same
 * in double precision. */
enum hc_array_name {
    HC_ARRAY_K,
    HC_ARRAY_Y,
    HC_ARRAY_P,
    HC_ARRAY_F,
    HC_ARRAY_X,
    HC_ARRAY_LU,
    HC_ARRAY_C,
    HC_ARRAY_D,
    HC_ARRAYS
};

struct hc_signature {
    const char *name, *parameters, *arguments, *public_parameters, *vector; /* the type of a block's variables */
};

struct hc_writer {
    GString *text;
    const char *prefix;
    const struct hc_signature *signature;
    int parts;
    size_t part_start, block_start;
};

struct hc_reference {
    char text[24];
};

#define HC_WRITE(writer, ...) g_string_append_printf((writer)->text, __VA_ARGS__)

/* A function is written in parts, each a C function, since a compiler's time grows faster than a function's length. */
void hc_begin_function(struct hc_writer *writer, const struct hc_signature *signature);
void hc_end_function(struct hc_writer *writer);

/* A block has the variables t, and a0 to a<count - 1>. */
void hc_begin_block(struct hc_writer *writer, int count);
void hc_end_block(struct hc_writer *writer);

/* An element of an array. The end of its block chooses how it is reached. */
struct hc_reference hc_element(enum hc_array_name array, int index);

#endif
