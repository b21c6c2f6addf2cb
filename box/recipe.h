/* How the command line makes a mechanism: a source, and the changes made to it. */
#ifndef BOX_RECIPE_H
#define BOX_RECIPE_H

#include <hetchem/mechanism.h>

#include "base/options.h"

/* Each list is NULL, or ends with NULL. */
struct hc_recipe {
    char *source;
    char **rate_laws;
    char **definitions; /* NAME=EXPRESSION, applied first and in order */
    char **settings;    /* NAME=NUMBER */
};

/* --set, --define and --rate-laws. */
extern const struct hc_option hc_recipe_options[];

void hc_recipe_clear(struct hc_recipe *recipe);
/* Returns NULL on an error. */
struct hc_mechanism *hc_recipe_load(const struct hc_recipe *recipe, GError **error);
/* On standard error. */
void hc_print_warnings(const struct hc_mechanism *mechanism);
/* Whether the mechanism was read from this file, under any name. path may be NULL. */
bool hc_is_mechanism_file(const struct hc_mechanism *mechanism, const char *path);
/* Makes one more definition, and records it. */
bool hc_recipe_define(struct hc_recipe *recipe, struct hc_mechanism *mechanism, const char *name,
                      const char *expression, GError **error);
/* Whether a setting or a definition is of the thing with this id. */
bool hc_recipe_gives(const struct hc_recipe *recipe, const struct hc_mechanism *mechanism, int id);

#endif
