/* The operations that rate expressions are made of, in double precision. Constant folding and the kernels both
 * evaluate them here, so a value does not depend on when or where it was computed. */
#ifndef MECHANISMS_MODEL_OPERATION_H
#define MECHANISMS_MODEL_OPERATION_H

#include <hetchem/vector.h>

/* Truth is 1 or 0, so "and" is MIN, "or" is MAX and "not x" is 1 - x. */
enum hc_op {
    /* leaves */
    HC_OP_CONSTANT,
    HC_OP_INPUT,
    HC_OP_SPECIES,
    HC_OP_TIME,
    /* one operand */
    HC_OP_NEGATE,
    HC_OP_ABS,
    HC_OP_FLOOR,
    HC_OP_SQRT,
    HC_OP_EXP,
    HC_OP_LOG,
    HC_OP_LOG10,
    HC_OP_SIN,
    HC_OP_COS,
    /* two operands */
    HC_OP_ADD,
    HC_OP_SUBTRACT,
    HC_OP_MULTIPLY,
    HC_OP_DIVIDE,
    HC_OP_POW,
    HC_OP_MIN,
    HC_OP_MAX,
    HC_OP_LESS,
    HC_OP_LESS_EQUAL,
    HC_OP_EQUAL,
    /* a != 0 ? b : c */
    HC_OP_SELECT
};

HC_INLINE int hc_op_arity(enum hc_op op)
{
    return (op >= HC_OP_NEGATE) + (op >= HC_OP_ADD) + (op >= HC_OP_SELECT);
}

#define HC_(name) hcd_##name
#include "mechanisms/model/apply.h"
#undef HC_

#endif
