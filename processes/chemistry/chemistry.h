/* The process that solves the model's mechanism, if it has one, in every cell. */
#ifndef PROCESSES_CHEMISTRY_CHEMISTRY_H
#define PROCESSES_CHEMISTRY_CHEMISTRY_H

#include "codelets/chemistry.h"
#include "model/model.h"

struct hc_unsolved_cell {
    const int *at;
    struct hc_cells cell; /* as the solver was given it, in double precision */
    int64_t step;         /* of this job, from 0 */
    double time, seconds;
    const char *reason;
};

/* An earlier process gives this, and the mechanism, by its `connect`. It also sets model->solver's inputs. */
struct hc_rate_source {
    const struct hc_field *inputs;
    const double *typical_inputs; /* around which a restart compares rate constants */
    double clock;                 /* s: what the mechanism's clock shows at the start */
    const char *advice;           /* NULL, or how to give an input that nothing supplies */
    /* Sets the error. It may change the cell. */
    void (*explain)(void *context, const struct hc_model *model, const struct hc_unsolved_cell *cell, GError **error);
    void *context;
};

struct hc_rate_source *hc_rate_source_of(const struct hc_model *model);

#endif
