/* --dry-run: what a job would take, on any number of ranks. It starts no worker, and allocates and writes nothing. */
#ifndef MODEL_DRY_RUN_H
#define MODEL_DRY_RUN_H

#include "model/model.h"

/* Collective, after hc_model_declare. */
bool hc_dry_run(struct hc_model *model, GError **error);

#endif
