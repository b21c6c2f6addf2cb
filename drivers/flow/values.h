/* Between the values that users give and see, and the fields of a cell. All in double precision, on the host. */
#ifndef DRIVERS_FLOW_VALUES_H
#define DRIVERS_FLOW_VALUES_H

#include "drivers/flow/case.h"
#include "ppm/values.h"

#define HC_EACH_CELL(at, cells)                                                                                        \
    for (int at[3] = {0}; (at)[2] < (cells)[2];                                                                        \
         (void)(++(at)[0] < (cells)[0] || ((at)[0] = 0, ++(at)[1] < (cells)[1]) || ((at)[1] = 0, ++(at)[2])))

/* Internal energy over pressure. A single fluid has f = 1. */
static inline double hc_flow_heat(struct hc_gas gas, double f)
{
    return f / (gas.gamma[0] - 1) + (gas.fluids == 2 ? (1 - f) / (gas.gamma[1] - 1) : 0);
}

static inline void hc_flow_conserved(struct hc_gas gas, const double *values, double conserved[HC_CONSERVED])
{
    conserved[HC_DENSITY] = values[HC_FLOW_DENSITY];
    conserved[HC_ENERGY] = values[HC_FLOW_PRESSURE] * hc_flow_heat(gas, values[HC_FLOW_FRACTION]);
    for (int axis = HC_X; axis <= HC_Z; axis++) {
        conserved[HC_MOMENTUM + axis] = values[HC_FLOW_DENSITY] * values[HC_FLOW_VELOCITY + axis];
        conserved[HC_ENERGY] += conserved[HC_MOMENTUM + axis] * values[HC_FLOW_VELOCITY + axis] / 2;
    }
}

/* One of the gas's values, from its fields up to the volume fraction. The pressure has the sweep's floor. */
static inline double hc_flow_value(struct hc_gas gas, const double fields[HC_FRACTION + 1], int value)
{
    const double *momentum = fields + HC_MOMENTUM;
    if (value == HC_FLOW_DENSITY || value == HC_FLOW_FRACTION)
        return fields[value == HC_FLOW_DENSITY ? HC_DENSITY : HC_FRACTION];
    if (value != HC_FLOW_PRESSURE)
        return momentum[value - HC_FLOW_VELOCITY] / fields[HC_DENSITY];
    const double kinetic =
        (momentum[0] * momentum[0] + momentum[1] * momentum[1] + momentum[2] * momentum[2]) / fields[HC_DENSITY] / 2;
    return MAX(fields[HC_ENERGY] - kinetic, HC_LEAST_HEAT * kinetic) / hc_flow_heat(gas, fields[HC_FRACTION]);
}

/* The fields up to the volume fraction, of a cell of a tile. */
static inline void hc_flow_read_cell(enum hc_precision precision, struct hc_shape shape, const void *state,
                                     const int at[3], double fields[HC_FRACTION + 1])
{
    const size_t first = hc_cell_offset(shape, 0, at[HC_X], at[HC_Y], at[HC_Z]);
    for (int k = 0; k <= HC_FRACTION; k++)
        fields[k] = k < shape.fields ? hc_value_get(precision, state, first + k * HC_BRIQUETTE) : 1;
}

#endif
