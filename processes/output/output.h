/* The process that chooses what a run records, from a case's `output`. */
#ifndef PROCESSES_OUTPUT_OUTPUT_H
#define PROCESSES_OUTPUT_OUTPUT_H

#include "model/model.h"

enum hc_output_units { HC_IN_PPB, HC_IN_OWN_UNITS };

struct hc_selection {
    /* Its options: */
    struct hc_yaml *species_list, *mean_list, *air_list, *diagnostics;
    enum hc_output_units units;
    double every;

    GArray *species; /* int: tracers. They are the recorder's first variables */
};

extern const struct hc_process hc_output_process;

/* layout.c: gives the recorder the file's coordinates and attributes. */
void hc_output_lay_out(struct hc_model *model);

#endif
