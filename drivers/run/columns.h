/* Between transport and chemistry: each step's inputs, emission, mixing and deposition, in this rank's tiles. */
#ifndef DRIVERS_RUN_COLUMNS_H
#define DRIVERS_RUN_COLUMNS_H

#include "codelets/chemistry.h"
#include "drivers/run/emissions.h"

/* codelets/column/column.h describes both. */
struct hc_column_stores {
    struct hc_store surroundings, accounts;
};

struct hc_columns {
    const struct hc_emissions *emissions;
    const struct hc_composition *composition;
    const struct hc_chemistry *chemistry;
    struct hc_column_step step; /* but for its cells and releases */
    int *slots;                 /* by species, or -1 */
    bool needed;                /* else nothing is made or submitted */

    struct hc_column_stores *each; /* by the tile's index */
};

/* The chemistry need not have its tiles yet. */
void hc_columns_plan(struct hc_columns *columns, const struct hc_emissions *emissions,
                     const struct hc_composition *composition, const struct hc_chemistry *chemistry);
/* About how many fields' worth of memory they will take. */
int hc_columns_fields(const struct hc_columns *columns);
bool hc_columns_start(struct hc_columns *columns, GError **error);
void hc_columns_stop(struct hc_columns *columns);

/* Not collective. The air must have that span loaded. The air is that of the step's end, and the sun of its middle. */
bool hc_columns_submit_step(const struct hc_columns *columns, double time, double seconds, GError **error);

#endif
