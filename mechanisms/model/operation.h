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

HC_INLINE hcd_vec hc_op_apply(enum hc_op op, hcd_vec a, hcd_vec b, hcd_vec c)
{
    const hcd_vec zero = hcd_splat(0), one = hcd_splat(1);
    switch (op) {
    case HC_OP_NEGATE:
        return -a;
    case HC_OP_ABS:
        return hcd_abs(a);
    case HC_OP_FLOOR:
        return hcd_floor(a);
    case HC_OP_SQRT:
        return hcd_sqrt(a);
    case HC_OP_EXP:
        return hcd_exp(a);
    case HC_OP_LOG:
        return hcd_log(a);
    case HC_OP_LOG10:
        return hcd_log10(a);
    case HC_OP_SIN:
        return hcd_sin(a);
    case HC_OP_COS:
        return hcd_cos(a);
    case HC_OP_ADD:
        return a + b;
    case HC_OP_SUBTRACT:
        return a - b;
    case HC_OP_MULTIPLY:
        return a * b;
    case HC_OP_DIVIDE:
        return a / b;
    case HC_OP_POW:
        return hcd_pow(a, b);
    case HC_OP_MIN: /* MIN and MAX pass on a NaN from either side, so that it cannot hide in a rate */
        return hcd_select(hcd_equal(a, a), hcd_min(a, b), a);
    case HC_OP_MAX:
        return hcd_select(hcd_equal(a, a), hcd_max(a, b), a);
    case HC_OP_LESS:
        return hcd_select(hcd_less(a, b), one, zero);
    case HC_OP_LESS_EQUAL:
        return hcd_select(hcd_less_equal(a, b), one, zero);
    case HC_OP_EQUAL:
        return hcd_select(hcd_equal(a, b), one, zero);
    case HC_OP_SELECT:
        return hcd_select(hcd_equal(a, zero), c, b);
    default:
        return a;
    }
}

#endif
