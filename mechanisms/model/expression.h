/* Rate expressions, as one graph in which equal expressions are one node and operands precede their users. */
#ifndef MECHANISMS_MODEL_EXPRESSION_H
#define MECHANISMS_MODEL_EXPRESSION_H

#include <glib.h>

#include "mechanisms/model/operation.h"

typedef int hc_node;
#define HC_NO_NODE (-1)

struct hc_expression {
    enum hc_op op;
    hc_node operands[3]; /* HC_NO_NODE past the arity */
    int index;           /* of an input or a species */
    double value;        /* of a constant */
};

struct hc_graph;

struct hc_graph *hc_graph_new(void);
void hc_graph_free(struct hc_graph *graph);
int hc_graph_size(const struct hc_graph *graph);
const struct hc_expression *hc_graph_at(const struct hc_graph *graph, hc_node node);
/* Whether the node is a constant; if so, and value is not NULL, also its value. */
bool hc_graph_is_constant(const struct hc_graph *graph, hc_node node, double *value);

/* These fold constants, drop factors of 1, and turn small whole powers into products. */
hc_node hc_constant(struct hc_graph *graph, double value);
hc_node hc_leaf(struct hc_graph *graph, enum hc_op op, int index);
hc_node hc_unary(struct hc_graph *graph, enum hc_op op, hc_node a);
hc_node hc_binary(struct hc_graph *graph, enum hc_op op, hc_node a, hc_node b);
hc_node hc_choice(struct hc_graph *graph, hc_node condition, hc_node yes, hc_node no);
/* Any operation but a leaf, given as many operands as it takes. */
hc_node hc_operation(struct hc_graph *graph, enum hc_op op, const hc_node *operands);

#endif
