/* Finds a plan's generated kernel: among the built-in ones, in the user's cache, or by compiling it there. */
#ifndef MECHANISMS_GENERATE_CACHE_H
#define MECHANISMS_GENERATE_CACHE_H

#include <gmodule.h>

#include "mechanisms/kernel/executor.h"
#include "mechanisms/plan/plan.h"

struct hc_generated {
    const struct hc_executor_calls *calls; /* NULL if there is no kernel */
    GModule *module;
    const char *origin; /* "built in", "cached" or "compiled" */
    char *notice;       /* what went wrong on the way, or NULL */
};

/* Compiles only if may_compile is set. Processes that ask at once compile once. */
struct hc_generated hc_generated_find(const struct hc_plan *plan, enum hc_isa isa, enum hc_precision precision,
                                      bool may_compile);
void hc_generated_clear(struct hc_generated *generated);

/* To be freed. */
char *hc_cache_folder(void);
/* Loads any source that defines the symbol, compiled through the same cache. Returns NULL on an error. */
GModule *hc_cache_compile(const char *source, const char *symbol, enum hc_isa isa, const char *flags, GError **error);

#endif
