/* How the command line makes a mechanism: a source, and the changes made to it. */
#ifndef DRIVERS_RECIPE_H
#define DRIVERS_RECIPE_H

#include <hetchem/mechanism.h>

#include "base/error.h"

/* Each list is NULL, or ends with NULL. */
struct hc_recipe {
    char *source;
    char **rate_laws;
    char **definitions; /* NAME=EXPRESSION, applied first and in order */
    char **settings;    /* NAME=NUMBER */
};

/* Adds --rate-laws, --define and --set. */
void hc_recipe_add_options(struct hc_recipe *recipe, GOptionContext *context);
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

/* Splits an option's NAME=VALUE at its last "=", since a name may hold one. Returns the name, to be freed, or NULL. */
char *hc_split_assignment(const char *option, const char *text, const char **value, GError **error);

#endif
