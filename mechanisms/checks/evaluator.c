#define HC_LANES 1
#include "mechanisms/checks/evaluator.h"

enum progress { UNSEEN, OPEN, KNOWN, UNKNOWN };

struct hc_evaluator {
    const struct hc_mechanism *mechanism;
    double *values;
    unsigned char *progress;
    GHashTable *given; /* by key_of */
};

static gpointer key_of(struct hc_target target)
{
    return GINT_TO_POINTER(3 * target.index + (int)target.kind);
}

struct hc_evaluator *hc_evaluator_new(const struct hc_mechanism *mechanism)
{
    const int size = hc_graph_size(mechanism->graph);
    const struct hc_evaluator evaluator = {mechanism, g_new0(double, size), g_new0(unsigned char, size),
                                           g_hash_table_new_full(NULL, NULL, NULL, g_free)};
    return g_memdup2(&evaluator, sizeof evaluator);
}

void hc_evaluator_free(struct hc_evaluator *evaluator)
{
    if (!evaluator)
        return;
    g_hash_table_unref(evaluator->given);
    g_free(evaluator->values);
    g_free(evaluator->progress);
    g_free(evaluator);
}

void hc_evaluator_give(struct hc_evaluator *evaluator, struct hc_target target, double value)
{
    g_hash_table_insert(evaluator->given, key_of(target), g_memdup2(&value, sizeof value));
}

static const double *given_value(const struct hc_evaluator *evaluator, const struct hc_expression *e)
{
    const struct hc_target target = {e->op == HC_OP_INPUT ? HC_TARGET_INPUT : HC_TARGET_SPECIES, e->index};
    return e->op == HC_OP_INPUT || e->op == HC_OP_SPECIES ? g_hash_table_lookup(evaluator->given, key_of(target))
                                                          : NULL;
}

/* What a node's value is made from: its operands, or what stands in for an input or a species. Returns their number. */
static int find_sources(const struct hc_mechanism *mechanism, const struct hc_expression *e, hc_node sources[3])
{
    memcpy(sources, e->operands, sizeof e->operands);
    if (e->op == HC_OP_SPECIES)
        sources[0] = hc_species_at(mechanism, e->index)->value;
    else if (e->op == HC_OP_INPUT)
        sources[0] = hc_input_at(mechanism, e->index)->value;
    else
        return hc_op_arity(e->op);
    return 1;
}

static void finish(struct hc_evaluator *evaluator, hc_node node, const hc_node *sources, int count)
{
    const struct hc_expression *e = hc_graph_at(evaluator->mechanism->graph, node);
    double operands[3] = {e->op == HC_OP_TIME ? evaluator->mechanism->start_time : e->value, 0, 0};
    bool known = true;
    for (int i = 0; i < count && known; i++) {
        if (e->op == HC_OP_SELECT && i == (operands[0] == 0 ? 1 : 2))
            continue; /* the branch that is not taken needs no inputs */
        known = sources[i] != HC_NO_NODE && evaluator->progress[sources[i]] == KNOWN;
        operands[i] = known ? evaluator->values[sources[i]] : NAN;
    }
    evaluator->values[node] = known ? hcd_apply(e->op, operands[0], operands[1], operands[2]) : NAN;
    evaluator->progress[node] = known ? KNOWN : UNKNOWN;
}

/* Unrolled loops make graphs too deep for recursion. */
bool hc_evaluator_value(struct hc_evaluator *evaluator, hc_node node, double *value)
{
    *value = NAN;
    if (node == HC_NO_NODE)
        return false;
    g_autoptr(GArray) stack = g_array_new(FALSE, FALSE, sizeof(hc_node));
    g_array_append_val(stack, node);
    while (stack->len > 0) {
        const hc_node top = g_array_index(stack, hc_node, stack->len - 1);
        const struct hc_expression *e = hc_graph_at(evaluator->mechanism->graph, top);
        const double *given = given_value(evaluator, e);
        hc_node sources[3];
        const int count = find_sources(evaluator->mechanism, e, sources);
        if (given) {
            evaluator->values[top] = *given;
            evaluator->progress[top] = KNOWN;
        } else if (evaluator->progress[top] == UNSEEN) {
            evaluator->progress[top] = OPEN;
            for (int i = 0; i < count; i++)
                if (sources[i] != HC_NO_NODE && evaluator->progress[sources[i]] == UNSEEN)
                    g_array_append_val(stack, sources[i]);
            continue;
        }
        if (evaluator->progress[top] == OPEN)
            finish(evaluator, top, sources, count);
        g_array_set_size(stack, stack->len - 1);
    }
    *value = evaluator->values[node];
    return evaluator->progress[node] == KNOWN;
}
