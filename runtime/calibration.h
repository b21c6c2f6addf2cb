/* The folder where StarPU keeps its measurements of this node's buses, which ranks and jobs must not write at once. */
#ifndef RUNTIME_CALIBRATION_H
#define RUNTIME_CALIBRATION_H

#include "base/error.h"

struct hc_calibration {
    char *folder;
    bool temporary; /* the user's cache cannot be written, so the folder lasts for this run */
    bool missing;   /* the caller must measure the buses */
    int lock;
};

/* Finds the folder for the hardware that the key names. Where it is not filled yet, one process on the node is told so
 * and the others wait here until that one commits. */
bool hc_calibration_open(struct hc_calibration *calibration, const char *key, GError **error);
void hc_calibration_commit(struct hc_calibration *calibration, bool complete);
void hc_calibration_close(struct hc_calibration *calibration);

#endif
