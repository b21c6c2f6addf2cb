/* What a checkpoint holds of a model: its fields, its processes' numbers, and all that its answer depended on. */
#ifndef MODEL_RESTART_H
#define MODEL_RESTART_H

#include "model/model.h"

struct hc_saved_numbers {
    const char *name; /* interned */
    double *values;
    size_t count;
};

/* Once the options are read. They come first, so that a refusal names the cause and not what follows from it. */
void hc_restart_record_flags(struct hc_model *model);
/* For one that has no effect. */
void hc_restart_forget_flag(struct hc_model *model, const struct hc_option *option);

/* Collective, once the processes have started. A restart refuses other settings than its checkpoint's, and moves the
 * model to that one's state and time. */
bool hc_restart_begin(struct hc_model *model, GError **error);

/* Collective. Saves the state after the steps submitted so far, unless one has failed. */
bool hc_model_save(struct hc_model *model, GError **error);

#endif
