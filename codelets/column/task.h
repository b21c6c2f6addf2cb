/* The task that takes a tile's columns through one step of codelets/column/column.h. */
#ifndef CODELETS_COLUMN_TASK_H
#define CODELETS_COLUMN_TASK_H

#include "codelets/column/column.h"
#include "codelets/halo.h"

extern const struct hc_program hc_program_columns;

struct hc_column_call {
    struct hc_column_step step;
    enum hc_isa isa;
    enum hc_precision precision;
};

/* The surroundings are used up. */
void hc_columns_submit(struct hc_column_call call, const struct hc_tile *tile, starpu_data_handle_t surroundings,
                       starpu_data_handle_t forcing, const struct hc_store *accounts);

#endif
