/* What a checkpoint keeps of codelets/chemistry.h, and what a restart must share of the mechanism and the solver. */
#ifndef DRIVERS_CHECKPOINT_CHEMISTRY_H
#define DRIVERS_CHECKPOINT_CHEMISTRY_H

#include "codelets/chemistry.h"
#include "drivers/checkpoint/checkpoint.h"

/* -n and --precision. */
void hc_require_grid(GKeyFile *record, const int cells[3], enum hc_precision precision);

/* The mechanism counts by its content, whatever its files are called. Its rate constants are sampled around a typical
 * cell, whose inputs are given. */
void hc_require_chemistry(struct hc_checkpoint *checkpoint, const struct hc_chemistry *chemistry,
                          const struct hc_mechanism *mechanism, const struct hc_solver_options *options,
                          const double *typical_inputs);

/* The fields that follow those that sweeps carry, and the ledger. */
void hc_keep_chemistry(struct hc_checkpoint *checkpoint, const struct hc_chemistry *chemistry,
                       const char *const *input_names);

/* The nine higher moments of a field that moves by PPB, from kept.field on. */
void hc_keep_moments(struct hc_checkpoint *checkpoint, struct hc_kept kept, const char *name);

#endif
