/* One run of hetchem box. */
#ifndef BOX_RUN_H
#define BOX_RUN_H

#include "box/request.h"
#include "box/series.h"
#include "formats/destination.h"

struct hc_box_run {
    struct hc_box_request request;
    struct hc_mechanism *mechanism;
    int reaction_count;
    struct hc_series series;
    struct hc_ensemble ensemble;
    double *species_rtol, *species_atol;
    GArray *budgets; /* int: species */
    struct hc_solver *solver;
    struct hc_cells cells;
    struct hc_destination tables[HC_BOX_TABLES]; /* without a stream where not asked for */

    /* Each reaction's flux in each cell: since the last row, and since the start. NULL unless they are tracked. */
    double *row_fluxes, *run_fluxes;
    bool *failed; /* per cell; a failed cell holds NaN */
    size_t failed_count;
    struct {
        size_t count, written, cell;
        int species;
        double lowest;
    } negatives;
};

/* Reads and checks all that the request names, and changes no file. The rest of the box starts as zeros, and is to be
 * cleared even after an error. */
bool hc_box_prepare(struct hc_box_run *box, GError **error);
/* Solves, writes the tables and prints the budgets. */
bool hc_box_integrate(struct hc_box_run *box, GError **error);
void hc_box_clear(struct hc_box_run *box);
/* Refuses a table's value that makes a rate constant negative and, in a lone cell, one that is not finite. */
bool hc_box_check_rates(const struct hc_box_run *box, GError **error);
/* Sets each to a value per species, to be freed, or to NULL if the request names none. */
bool hc_box_read_tolerances(const struct hc_box_request *request, const struct hc_mechanism *mechanism, double **rtol,
                            double **atol, GError **error);

/* The tables, and what is printed at the end. */
void hc_box_write_headers(const struct hc_box_run *box);
/* Returns false once a table can no longer be written. */
bool hc_box_write_rows(struct hc_box_run *box, double time);
bool hc_box_finish(struct hc_box_run *box, GError **error);

#endif
