/* Unrolls a plan into C. Only numbers reach the text; no name or text from a mechanism does. */
#ifndef MECHANISMS_GENERATE_SOURCE_H
#define MECHANISMS_GENERATE_SOURCE_H

#include "mechanisms/plan/plan.h"

/* What the unrolled functions need before them, once in a file: the vector primitive and a few definitions. */
extern const char hc_text_prelude_h[];

/* Appends the static functions PREFIX_forcing, PREFIX_factor and PREFIX_solve, and the table PREFIX_pivots, of a struct
 * hc_executor_calls. */
void hc_generate_functions(GString *text, const struct hc_plan *plan, const char *prefix);
/* Appends the initialiser of a struct hc_executor_calls that holds them. */
void hc_generate_calls(GString *text, const struct hc_plan *plan, const char *prefix);

#endif
