/* The derivative of a jump is an impulse, which the rules of differentiation leave out. A table's
 * second derivative is nothing but impulses, and would come out as 0. */
#include "model/builder.h"

#include <stdlib.h>

#include "expr/subgraph.h"
#include "model/probe.h"

/* Whether it has a table, a staircase, a comparison or a heaviside. Files may rely on sign(x)'
 * being 0, so sign, abs, min and max alone do not count. */
static bool has_steps(const ExprGraph *graph, Expr expr)
{
    Subgraph used = subgraph_of(graph, &expr, 1);
    bool found = false;
    for (size_t i = 0; i < used.count && !found; i++) {
        const ExprNode *node = graph_node(graph, used.nodes[i]);
        found = op_compares(node->op) ||
                (node->op == OP_BRANCH && expr_equals(graph, node->operand[1], 1) &&
                 expr_is_zero(graph, node->operand[2]));
    }
    free(used.nodes);
    return found;
}

void refuse_impulses(const Builder *builder, const double *values)
{
    Probe probe = probe_new(builder->system, values);
    for (size_t i = 0; i < builder->log.differentiated_count && !builder_failed(builder); i++) {
        const Differentiated *item = &builder->log.differentiated[i];
        if (has_steps(builder->graph, item->expr) &&
            probe_finds_jump(&probe, item->expr, USES_TIME | USES_STATE))
            error_add(builder->err, item->place,
                      "this differentiates something that jumps, such as a step or a table's "
                      "slope, and would lose the impulse at each jump; give the derivative as a "
                      "formula or a table of its own, or the impulse as an [event]");
    }
    probe_free(&probe);
}
