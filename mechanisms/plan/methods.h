/* The Rosenbrock methods, step controllers and error norms, by name. */
#ifndef MECHANISMS_PLAN_METHODS_H
#define MECHANISMS_PLAN_METHODS_H

#include <hetchem/solver.h>

#include "base/error.h"
#include "mechanisms/plan/tables.h"

bool hc_method_find(const struct hc_solver_options *options, struct hc_method *method, GError **error);

#endif
