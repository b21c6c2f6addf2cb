/* What a case's `output` asks for. */
#ifndef DRIVERS_RUN_SELECTION_H
#define DRIVERS_RUN_SELECTION_H

#include "drivers/run/case_species.h"
#include "io/output.h"

enum hc_air_output {
    HC_OUT_HEIGHT,
    HC_OUT_MOLES,
    HC_OUT_TEMPERATURE,
    HC_OUT_PRESSURE,
    HC_OUT_DENSITY,
    HC_OUT_WATER,
    HC_OUT_COS_ZENITH,
    HC_AIR_OUTPUTS
};

struct hc_selection {
    const struct hc_mechanism *mechanism;
    GArray *species, *means, *air; /* int: species, species, and enum hc_air_output; the variables, in that order */
    bool in_ppb;                   /* or in the mechanism's units */
    char *budget;                  /* the table's path, or NULL */
};

/* output is the netCDF file's path, or NULL. Clear it even after an error. */
bool hc_selection_read(struct hc_selection *selection, struct hc_case *setting, const struct hc_mechanism *mechanism,
                       const char *output, GError **error);
void hc_selection_clear(struct hc_selection *selection);

static inline int hc_selection_count(const struct hc_selection *selection)
{
    return (int)(selection->species->len + selection->means->len + selection->air->len);
}

/* The name is interned. */
struct hc_output_variable hc_selection_variable(const struct hc_selection *selection, int index);

/* "city.budget.csv" for the output "city.nc" and the table "budget". To be freed. */
char *hc_table_beside(const char *output, const char *table);

#endif
