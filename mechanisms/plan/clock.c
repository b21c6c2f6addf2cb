#include "mechanisms/plan/clock.h"

uint8_t *hc_find_reads(const struct hc_graph *graph)
{
    uint8_t *reads = g_new0(uint8_t, hc_graph_size(graph));
    for (hc_node node = 0; node < hc_graph_size(graph); node++) {
        const struct hc_expression *e = hc_graph_at(graph, node);
        reads[node] = e->op == HC_OP_SPECIES ? HC_READS_SPECIES
                      : e->op == HC_OP_TIME  ? HC_READS_TIME
                      : e->op == HC_OP_INPUT ? HC_READS_INPUTS
                                             : 0;
        for (int i = 0; i < hc_op_arity(e->op); i++)
            reads[node] |= reads[e->operands[i]];
    }
    return reads;
}

static bool only_clock_moves(uint8_t reads)
{
    return (reads & (HC_READS_TIME | HC_READS_SPECIES)) == HC_READS_TIME;
}

/* So the photolysis rates that are multiples of one sun are watched as one. */
static hc_node without_steady_factors(const struct hc_graph *graph, const uint8_t *reads, hc_node node)
{
    for (;;) {
        const struct hc_expression *e = hc_graph_at(graph, node);
        if ((e->op == HC_OP_MULTIPLY || e->op == HC_OP_DIVIDE) && !(reads[e->operands[1]] & HC_READS_TIME))
            node = e->operands[0];
        else if (e->op == HC_OP_MULTIPLY && !(reads[e->operands[0]] & HC_READS_TIME))
            node = e->operands[1];
        else
            return node;
    }
}

/* The comparison that tells on which side of its bend an operation is, or HC_NO_NODE if it has none. */
static hc_node side_of_bend(struct hc_graph *graph, const struct hc_expression *e)
{
    if (e->op == HC_OP_ABS)
        return hc_binary(graph, HC_OP_LESS, e->operands[0], hc_constant(graph, 0));
    if (e->op == HC_OP_MIN || e->op == HC_OP_MAX)
        return hc_binary(graph, HC_OP_LESS, e->operands[0], e->operands[1]);
    return HC_NO_NODE;
}

struct hc_clock_watch hc_watch_clock(struct hc_graph *graph, const hc_node *rates, int count)
{
    const int nodes = hc_graph_size(graph);
    g_autofree uint8_t *reads = hc_find_reads(graph);
    g_autofree bool *used = g_new0(bool, nodes);
    g_autofree bool *outermost = g_new0(bool, nodes); /* a rate, or an operand of what reads concentrations */
    g_autoptr(GArray) bends = g_array_new(FALSE, FALSE, sizeof(hc_node));
    struct hc_clock_watch watch = {.switches = g_array_new(FALSE, FALSE, sizeof(hc_node)),
                                   .curves = g_array_new(FALSE, FALSE, sizeof(hc_node))};
    for (int r = 0; r < count; r++)
        used[rates[r]] = outermost[rates[r]] = true;
    for (hc_node node = nodes - 1; node >= 0; node--) {
        const struct hc_expression *e = hc_graph_at(graph, node);
        for (int i = 0; used[node] && i < hc_op_arity(e->op); i++) {
            used[e->operands[i]] = true;
            outermost[e->operands[i]] |= (reads[node] & HC_READS_SPECIES) != 0;
        }
        if (!used[node] || !only_clock_moves(reads[node]))
            continue;
        const hc_node side = side_of_bend(graph, e), curve = without_steady_factors(graph, reads, node);
        if (side != HC_NO_NODE)
            g_array_append_val(bends, side);
        if (e->op == HC_OP_LESS || e->op == HC_OP_LESS_EQUAL || e->op == HC_OP_EQUAL || e->op == HC_OP_FLOOR)
            g_array_append_val(watch.switches, node);
        if (outermost[node] && curve == node)
            g_array_append_val(watch.curves, node);
        outermost[curve] |= outermost[node];
    }
    watch.jump_count = (int)watch.switches->len;
    g_array_append_vals(watch.switches, bends->data, bends->len);
    return watch;
}

void hc_clock_watch_clear(struct hc_clock_watch *watch)
{
    g_array_unref(watch->switches);
    g_array_unref(watch->curves);
}
