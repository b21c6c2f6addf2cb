/* Evaluates an hc_op under the names HC_(...). It is included once for each kind of vector of doubles. */

HC_INLINE HC_(vec) HC_(apply)(enum hc_op op, HC_(vec) a, HC_(vec) b, HC_(vec) c)
{
    const HC_(vec) zero = HC_(splat)(0), one = HC_(splat)(1);
    switch (op) {
    case HC_OP_NEGATE:
        return -a;
    case HC_OP_ABS:
        return HC_(abs)(a);
    case HC_OP_FLOOR:
        return HC_(floor)(a);
    case HC_OP_SQRT:
        return HC_(sqrt)(a);
    case HC_OP_EXP:
        return HC_(exp)(a);
    case HC_OP_LOG:
        return HC_(log)(a);
    case HC_OP_LOG10:
        return HC_(log10)(a);
    case HC_OP_SIN:
        return HC_(sin)(a);
    case HC_OP_COS:
        return HC_(cos)(a);
    case HC_OP_ADD:
        return a + b;
    case HC_OP_SUBTRACT:
        return a - b;
    case HC_OP_MULTIPLY:
        return a * b;
    case HC_OP_DIVIDE:
        return a / b;
    case HC_OP_POW:
        return HC_(pow)(a, b);
    case HC_OP_MIN: /* MIN and MAX pass on a NaN from either side, so that it cannot hide in a rate */
        return HC_(select)(HC_(equal)(a, a), HC_(min)(a, b), a);
    case HC_OP_MAX:
        return HC_(select)(HC_(equal)(a, a), HC_(max)(a, b), a);
    case HC_OP_LESS:
        return HC_(select)(HC_(less)(a, b), one, zero);
    case HC_OP_LESS_EQUAL:
        return HC_(select)(HC_(less_equal)(a, b), one, zero);
    case HC_OP_EQUAL:
        return HC_(select)(HC_(equal)(a, b), one, zero);
    case HC_OP_SELECT:
        return HC_(select)(HC_(equal)(a, zero), c, b);
    default:
        return a;
    }
}
