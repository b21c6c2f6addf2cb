/* Command-line options that several subcommands share. */
#ifndef DRIVERS_OPTIONS_H
#define DRIVERS_OPTIONS_H

#include <hetchem/solver.h>

#include "base/error.h"

/* The solver's options, stored in options. */
GOptionGroup *hc_solver_option_group(struct hc_solver_options *options);

/* As --precision spells it. */
const char *hc_precision_name(enum hc_precision precision);

#endif
