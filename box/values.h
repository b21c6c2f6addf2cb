/* Values in a table that cannot be real: fill values, negative amounts and rates, and impossible temperatures. */
#ifndef BOX_VALUES_H
#define BOX_VALUES_H

#include <hetchem/mechanism.h>

#include "formats/csv.h"

/* Refuses the first such value in the rows from first to last, with its line. */
bool hc_check_column(const struct hc_csv *table, int column, size_t first, size_t last,
                     const struct hc_mechanism *mechanism, GError **error);

#endif
