#define HC_LANES 1
#include "mechanisms/model/expression.h"

struct hc_graph {
    GPtrArray *nodes;
    GHashTable *numbers; /* expression -> its node + 1 */
};

static guint hash_expression(gconstpointer key)
{
    const struct hc_expression *e = key;
    uint64_t hash = hcd_to_bits(e->value) + e->op;
    for (int i = 0; i < 3; i++)
        hash = (hash ^ hash >> 32) * 0x9e3779b97f4a7c15 + (uint32_t)e->operands[i];
    return (guint)(hash ^ hash >> 32) + 31U * e->index;
}

static gboolean same_expression(gconstpointer first, gconstpointer second)
{
    const struct hc_expression *a = first, *b = second;
    return a->op == b->op && a->index == b->index && hcd_to_bits(a->value) == hcd_to_bits(b->value) &&
           memcmp(a->operands, b->operands, sizeof a->operands) == 0;
}

struct hc_graph *hc_graph_new(void)
{
    struct hc_graph *graph = g_new(struct hc_graph, 1);
    graph->nodes = g_ptr_array_new_with_free_func(g_free);
    graph->numbers = g_hash_table_new(hash_expression, same_expression);
    return graph;
}

void hc_graph_free(struct hc_graph *graph)
{
    if (!graph)
        return;
    g_hash_table_unref(graph->numbers);
    g_ptr_array_unref(graph->nodes);
    g_free(graph);
}

int hc_graph_size(const struct hc_graph *graph)
{
    return (int)graph->nodes->len;
}

const struct hc_expression *hc_graph_at(const struct hc_graph *graph, hc_node node)
{
    return graph->nodes->pdata[node];
}

bool hc_graph_is_constant(const struct hc_graph *graph, hc_node node, double *value)
{
    const struct hc_expression *e = hc_graph_at(graph, node);
    if (e->op == HC_OP_CONSTANT && value)
        *value = e->value;
    return e->op == HC_OP_CONSTANT;
}

static hc_node intern(struct hc_graph *graph, struct hc_expression e)
{
    for (int i = hc_op_arity(e.op); i < 3; i++)
        e.operands[i] = HC_NO_NODE;
    const int known = GPOINTER_TO_INT(g_hash_table_lookup(graph->numbers, &e));
    if (known)
        return known - 1;
    struct hc_expression *kept = g_memdup2(&e, sizeof e);
    g_ptr_array_add(graph->nodes, kept);
    g_hash_table_insert(graph->numbers, kept, GINT_TO_POINTER(hc_graph_size(graph)));
    return hc_graph_size(graph) - 1;
}

hc_node hc_constant(struct hc_graph *graph, double value)
{
    return intern(graph, (struct hc_expression){.op = HC_OP_CONSTANT, .value = value});
}

hc_node hc_leaf(struct hc_graph *graph, enum hc_op op, int index)
{
    return intern(graph, (struct hc_expression){.op = op, .index = index});
}

/* base^n by repeated squaring, as Fortran computes a whole power. */
static hc_node whole_power(struct hc_graph *graph, hc_node base, int n)
{
    if (n < 0)
        return hc_binary(graph, HC_OP_DIVIDE, hc_constant(graph, 1), whole_power(graph, base, -n));
    if (n < 2)
        return n ? base : hc_constant(graph, 1);
    const hc_node half = whole_power(graph, base, n / 2), square = hc_binary(graph, HC_OP_MULTIPLY, half, half);
    return n % 2 ? hc_binary(graph, HC_OP_MULTIPLY, square, base) : square;
}

hc_node hc_operation(struct hc_graph *graph, enum hc_op op, const hc_node *operands)
{
    struct hc_expression e = {.op = op};
    double values[3] = {NAN, NAN, NAN};
    bool all_constant = true;
    for (int i = 0; i < hc_op_arity(op); i++) {
        e.operands[i] = operands[i];
        all_constant &= hc_graph_is_constant(graph, operands[i], &values[i]);
    }
    if (op == HC_OP_POW && fabs(values[1]) <= 16 && values[1] == floor(values[1]))
        return whole_power(graph, e.operands[0], (int)values[1]);
    if (all_constant)
        return hc_constant(graph, hcd_apply(op, values[0], values[1], values[2]));
    /* Most powers in rate laws have one base, T/300, whose logarithm they can then share. */
    if (op == HC_OP_POW && (values[1] - floor(values[1]) > 0 || (values[0] > 0 && isfinite(values[0]))))
        return hc_unary(graph, HC_OP_EXP,
                        hc_binary(graph, HC_OP_MULTIPLY, e.operands[1], hc_unary(graph, HC_OP_LOG, e.operands[0])));
    if (op == HC_OP_SELECT && (!isnan(values[0]) || e.operands[1] == e.operands[2]))
        return e.operands[values[0] == 0 ? 2 : 1];
    if ((op == HC_OP_MULTIPLY || op == HC_OP_DIVIDE) && values[1] == 1)
        return e.operands[0];
    if (op == HC_OP_MULTIPLY && values[0] == 1)
        return e.operands[1];
    return intern(graph, e);
}

hc_node hc_unary(struct hc_graph *graph, enum hc_op op, hc_node a)
{
    return hc_operation(graph, op, (hc_node[3]){a});
}

hc_node hc_binary(struct hc_graph *graph, enum hc_op op, hc_node a, hc_node b)
{
    return hc_operation(graph, op, (hc_node[3]){a, b});
}

hc_node hc_choice(struct hc_graph *graph, hc_node condition, hc_node yes, hc_node no)
{
    return hc_operation(graph, HC_OP_SELECT, (hc_node[3]){condition, yes, no});
}
