/* A case as YAML: files and flags laid over one another, and the text of the result. */
#ifndef DRIVERS_RUN_CASE_TREE_H
#define DRIVERS_RUN_CASE_TREE_H

#include "base/emit.h"
#include "base/keys.h"

/* A path names a node by its keys, as in "time/step". */

/* The built-in case, with weather or without, under the user's, which may be NULL. Maps merge key by key, and anything
 * else replaces what it meets. The user's paths to inputs become relative to the working folder. For hc_yaml_free. */
struct hc_yaml *hc_tree_new(const struct hc_yaml *own, bool weather, GError **error);

/* The paths of the files that the case reads, which stay the tree's. */
GPtrArray *hc_tree_inputs(const struct hc_yaml *root);

/* Whether the node's value is the built-in case's. */
bool hc_is_built_in(const struct hc_yaml *node);
/* Whether a file says none, off or false there. */
bool hc_is_none(const struct hc_yaml *node);
/* NULL if the node is absent or `none`. */
struct hc_yaml *hc_tree_find(const struct hc_yaml *root, const char *path);

/* Takes the value, which replaces the node at the path or, if NULL, removes it. Maps are made on the way. */
void hc_tree_put(struct hc_yaml *root, const char *path, struct hc_yaml *value);

/* Without the nodes at those paths, up to a NULL. The built-in case's comments stay. To be freed. */
char *hc_tree_text(const struct hc_yaml *root, const char *const *omitted);

#endif
