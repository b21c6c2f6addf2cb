/* A mechanism's rate constants as the Fortran of KPP's Update_RCONST. */
#ifndef MECHANISMS_GENERATE_KPP_RATES_H
#define MECHANISMS_GENERATE_KPP_RATES_H

#include "mechanisms/generate/kpp/order.h"

/* Sets the fields variables, sun, rate_temporaries and rate_constants, and appends the statements that give the
 * variables their values. If the rates cannot be written, Update_RCONST stops the program, and the error says why. */
bool hc_kpp_write_rates(const struct hc_mechanism *mechanism, const struct hc_kpp_order *order, GHashTable *fields,
                        GString *initial_values, GError **error);

#endif
