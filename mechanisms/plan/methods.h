/* The Rosenbrock methods, by name. */
#ifndef MECHANISMS_PLAN_METHODS_H
#define MECHANISMS_PLAN_METHODS_H

#include "mechanisms/model/error.h"
#include "mechanisms/plan/tables.h"

/* NULL names the default. */
const struct hc_method *hc_method_find(const char *name, GError **error);

#endif
