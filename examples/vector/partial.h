/* Memory access where fewer values than lanes may be left. */
#ifndef EXAMPLES_VECTOR_PARTIAL_H
#define EXAMPLES_VECTOR_PARTIAL_H

#include <hetchem/vector.h>

HC_INLINE hc_vec load_up_to(HC_GLOBAL const double *from, int left)
{
    return HC_LANES == 1 || left >= HC_LANES ? hc_load(from) : hc_load_first(from, left);
}

HC_INLINE void store_up_to(HC_GLOBAL double *to, hc_vec values, int left)
{
    if (HC_LANES == 1 || left >= HC_LANES)
        hc_store(to, values);
    else
        hc_store_first(to, values, left);
}

#endif
