/* The Rosenbrock methods and step controllers, by name. */
#ifndef MECHANISMS_PLAN_METHODS_H
#define MECHANISMS_PLAN_METHODS_H

#include "base/error.h"
#include "mechanisms/plan/tables.h"

/* NULL names the default. */
bool hc_method_find(const char *name, const char *controller, struct hc_method *method, GError **error);

#endif
