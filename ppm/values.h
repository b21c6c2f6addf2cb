/* Arrays whose precision is chosen at run time, as the host reads and writes them. */
#ifndef PPM_VALUES_H
#define PPM_VALUES_H

#include <stddef.h>

#include <hetchem/isa.h>

static inline size_t hc_value_bytes(enum hc_precision precision)
{
    return precision == HC_SINGLE ? sizeof(float) : sizeof(double);
}

static inline double hc_value_get(enum hc_precision precision, const void *array, size_t offset)
{
    return precision == HC_SINGLE ? ((const float *)array)[offset] : ((const double *)array)[offset];
}

static inline void hc_value_set(enum hc_precision precision, void *array, size_t offset, double value)
{
    if (precision == HC_SINGLE)
        ((float *)array)[offset] = (float)value;
    else
        ((double *)array)[offset] = value;
}

#endif
