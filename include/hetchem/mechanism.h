/* A chemical mechanism: its species, its reactions, and the values that its rates read. */
#ifndef HETCHEM_MECHANISM_H
#define HETCHEM_MECHANISM_H

#include <hetchem/status.h>

struct hc_mechanism;

/* source is a built-in name or a file. rate_laws is NULL, or a NULL-terminated list of Fortran files. */
HC_API enum hc_status hc_mechanism_load(const char *source, const char *const *rate_laws,
                                        struct hc_mechanism **mechanism, struct hc_error *error);
HC_API void hc_mechanism_free(struct hc_mechanism *mechanism);

/* The variable species that equations use. Their order is that of a solver's concentrations. */
HC_API int hc_mechanism_species_count(const struct hc_mechanism *mechanism);
HC_API const char *hc_mechanism_species_name(const struct hc_mechanism *mechanism, int species);
/* -1 if there is none of that name. */
HC_API int hc_mechanism_species_index(const struct hc_mechanism *mechanism, const char *name);
/* In the mechanism's internal units. */
HC_API double hc_mechanism_initial_value(const struct hc_mechanism *mechanism, int species);
HC_API int hc_mechanism_reaction_count(const struct hc_mechanism *mechanism);

/* Sets a species' initial value, a fixed species, an input or a rate constant "k(TAG)", for solvers made later. */
HC_API enum hc_status hc_mechanism_set(struct hc_mechanism *mechanism, const char *name, double value,
                                       struct hc_error *error);
/* The same with a Fortran expression, such as "0.209*AIR". Names that it brings in become inputs. */
HC_API enum hc_status hc_mechanism_define(struct hc_mechanism *mechanism, const char *name, const char *expression,
                                          struct hc_error *error);

#endif
