/* The names of species and inputs in a case. A mechanism takes those of the built-in case that it has, and must have
 * all that the user writes. */
#ifndef DRIVERS_RUN_CASE_SPECIES_H
#define DRIVERS_RUN_CASE_SPECIES_H

#include "box/recipe.h"
#include "drivers/run/case.h"

/* Makes the recipe of the case's `chemistry`, and loads it. Returns NULL on an error. */
struct hc_mechanism *hc_case_mechanism(struct hc_case *setting, struct hc_recipe *recipe, GError **error);

/* The index of the carried species that the node names, or -1. */
int hc_case_species(const struct hc_mechanism *mechanism, const struct hc_yaml *name, GError **error);

/* The carried species, as ints and each once, of a list or of `all`. A built-in list loses those that are absent. */
GArray *hc_case_species_list(const struct hc_mechanism *mechanism, struct hc_yaml *list, GError **error);

/* Takes an entry of a map, or returns false if the mechanism has no use for it. */
typedef bool hc_entry_reader(const struct hc_yaml *key, const struct hc_yaml *value, void *context, GError **error);
/* Reads each entry of the map at the path but those that are `none`. The built-in ones that are of no use leave the
 * case, so that its text can be run as a user's. */
void hc_case_entries(struct hc_case *setting, const char *path, hc_entry_reader *read, void *context, GError **error);

/* Reads a map from carried species to numbers of 0 or more into values, which has one for each species. */
void hc_case_species_values(struct hc_case *setting, const char *path, const struct hc_mechanism *mechanism,
                            const char *unit, double *values, GError **error);

/* In kg mol-1, from the key molar_mass in g mol-1; 0 without it. */
double hc_key_molar_mass(const struct hc_keys *keys);

#endif
