/* What a restart must share of the mechanism. It counts by its content, whatever its files are called. */
#ifndef PROCESSES_CHEMISTRY_FINGERPRINT_H
#define PROCESSES_CHEMISTRY_FINGERPRINT_H

#include "codelets/chemistry.h"
#include "model/model.h"

/* Its species, equations and fixed species. */
void hc_record_mechanism(struct hc_settings *settings, const struct hc_mechanism *mechanism);

/* Its rate constants, sampled around a typical cell whose inputs are given. A checkpoint of an earlier release also
 * gets today's defaults for the solver. */
void hc_record_rates(struct hc_model *model, const struct hc_chemistry *chemistry, const double *typical_inputs);

#endif
