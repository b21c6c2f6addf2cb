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
/* Code is loaded from the folder, so nobody else may be able to write to it. A folder that is absent, and not to be
 * created, gives false without an error. */
bool hc_cache_open(const char *folder, bool create, GError **error);
/* Loads any source that defines the symbol, compiled through the same cache. Returns NULL on an error. */
GModule *hc_cache_compile(const char *source, const char *symbol, enum hc_isa isa, const char *flags, GError **error);

#endif
