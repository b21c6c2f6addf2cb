/* A chemical mechanism: its species, its reactions, and the values that its rates read. */
#ifndef HETCHEM_MECHANISM_H
#define HETCHEM_MECHANISM_H

#include <stdbool.h>

#include <hetchem/status.h>

/* Any number of threads may read one mechanism while none changes it. A NULL one counts as empty in the calls that
 * return no status. */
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
/* In the mechanism's internal units; NaN if it depends on an input that has no value. */
HC_API double hc_mechanism_initial_value(const struct hc_mechanism *mechanism, int species);
/* Every species' initial value in a cell that gives count of the inputs or species other values. */
HC_API enum hc_status hc_mechanism_initial_state(const struct hc_mechanism *mechanism, const char *const *names,
                                                 const double *values, int count, double *concentrations,
                                                 struct hc_error *error);
/* The same as multiples of unit, for a solver with that concentration_unit; 0 where the unit is 0. Values that are all
 * at most 1, beside a unit above 1e10, cannot be counts of molecules, and are taken to be such multiples already. */
HC_API enum hc_status hc_mechanism_initial_ratios(const struct hc_mechanism *mechanism, const char *unit,
                                                  const char *const *names, const double *values, int count,
                                                  double *concentrations, struct hc_error *error);
/* The molecule cm-3 in one of those units. */
HC_API double hc_mechanism_unit(const struct hc_mechanism *mechanism);
/* How many atoms of an element, such as "N", the file declares for a species. */
HC_API double hc_mechanism_atoms(const struct hc_mechanism *mechanism, int species, const char *element);
/* Whether the file declares a species of that name, variable or fixed, used or not. */
HC_API bool hc_mechanism_declares(const struct hc_mechanism *mechanism, const char *name);
/* In s: the file's TSTART, or 0. */
HC_API double hc_mechanism_start_time(const struct hc_mechanism *mechanism);
/* Both counts include the whole diagonal. */
HC_API void hc_mechanism_nonzeros(const struct hc_mechanism *mechanism, int *jacobian, int *lu);

struct hc_equation {
    const char *tag, *file; /* either may be NULL */
    int line;
    /* From 1, as the file counts. A reaction with two sets of products has a second equation, after all the others. */
    int number;
    int reactant_count, product_count;
};

HC_API int hc_mechanism_reaction_count(const struct hc_mechanism *mechanism);
HC_API struct hc_equation hc_mechanism_equation(const struct hc_mechanism *mechanism, int reaction);
/* The species and the coefficient of one term of an equation. The reactants come first. */
HC_API const char *hc_mechanism_term(const struct hc_mechanism *mechanism, int reaction, int term, double *coefficient);
/* One per reaction, at the initial values and the start time; NaN where an input is missing. */
HC_API void hc_mechanism_rate_constants(const struct hc_mechanism *mechanism, double *rate_constants);

enum hc_list {
    HC_LIST_FIXED_SPECIES,  /* those that equations use */
    HC_LIST_INPUTS,         /* what rates read and a host may supply */
    HC_LIST_MISSING,        /* the inputs that have no value, and unknown functions */
    HC_LIST_REACTIONS,      /* "reaction 3 <TAG> (A + B = C)" */
    HC_LIST_WARNINGS,       /* about how the files were read */
    HC_LIST_FINDINGS,       /* about the chemistry: atom balance, duplicates, impossible rate constants and the like */
    HC_LIST_RATE_CONSTANTS, /* "k(#1)" and so on: a solver's inputs, if the host works out every rate constant */
    HC_LIST_FILES,          /* the path of each file that was read, includes and rate laws too */
    HC_LIST_FINDING_KINDS,  /* a heading for each finding, in which those of one kind follow each other */
    HC_LIST_CONDITIONS      /* "TEMP=298" and so on: the air in which rate constants are judged */
};

/* A NULL-terminated list, for hc_list_free. */
HC_API char **hc_mechanism_list(const struct hc_mechanism *mechanism, enum hc_list list);
HC_API void hc_list_free(char **list);

/* Finds anything that can be set. Two names are the same thing if their ids are equal; a variable species' id is its
 * index, and all other ids are larger. */
HC_API enum hc_status hc_mechanism_find(const struct hc_mechanism *mechanism, const char *name, int *id,
                                        struct hc_error *error);
/* The value of anything that can be set, at the start; NaN if it has none. */
HC_API double hc_mechanism_value(const struct hc_mechanism *mechanism, const char *name);

/* Sets a species' initial value, a fixed species, an input or a rate constant "k(TAG)", for solvers made later. */
HC_API enum hc_status hc_mechanism_set(struct hc_mechanism *mechanism, const char *name, double value,
                                       struct hc_error *error);
/* The same with a Fortran expression, such as "0.209*AIR". Names that it brings in become inputs. */
HC_API enum hc_status hc_mechanism_define(struct hc_mechanism *mechanism, const char *name, const char *expression,
                                          struct hc_error *error);
/* Adds an input unless something has that name, such as a solver's concentration_unit that no rate reads. */
HC_API void hc_mechanism_add_input(struct hc_mechanism *mechanism, const char *name);

#endif
