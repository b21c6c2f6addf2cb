/* What `hetchem generate` does with a solver (docs/generate.md). */
#ifndef HETCHEM_GENERATE_H
#define HETCHEM_GENERATE_H

#include <hetchem/solver.h>

/* NAME.c, NAME.h and NAME_mod.f90. */
enum hc_generated_file { HC_GENERATED_C, HC_GENERATED_HEADER, HC_GENERATED_FORTRAN, HC_GENERATED_FILES };

/* Whether the name can start a generated solver's public names, in C and in Fortran. */
HC_API enum hc_status hc_generate_check_name(const char *name, struct hc_error *error);

/* The solver as source files that need nothing of hetchem's. mechanism is the one that it was made from. origin is any
 * text, which the header quotes. *texts gets the files, for hc_list_free. */
HC_API enum hc_status hc_generate_source(const struct hc_mechanism *mechanism, const struct hc_solver *solver,
                                         const char *name, const char *origin, char ***texts, struct hc_error *error);

/* Source files that stand in for those that KPP would write under that name (docs/kpp.md). Of the options, the
 * precision, the norm, the controller and the defaults of the method, the first step and the step limit count; where
 * one is not given it is KPP's. *files gets each file's name and then its text, for hc_list_free. If all went well, the
 * report is empty, or says what the host must take from KPP. */
HC_API enum hc_status hc_generate_kpp(const struct hc_mechanism *mechanism, const struct hc_solver_options *options,
                                      const char *name, const char *origin, char ***files, struct hc_error *report);

/* Compiles the solver's kernel into the cache, for any of the HC_BUILT_ISAS, unless it is there or built in. The report
 * says which, as in "compiled in FOLDER", or what went wrong. */
HC_API enum hc_status hc_generate_kernel(const struct hc_solver *solver, enum hc_isa isa, struct hc_error *report);

#endif
