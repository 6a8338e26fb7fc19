#include "expr/switches.h"

#include "base/memory.h"
#include "expr/subgraph.h"

void staircase_edges(ExprGraph *graph, Op op, const Expr *operands, Expr level, Expr edges[2])
{
    Expr lead = expr_div(graph, expr_integer(graph, op_table[op].lead), expr_integer(graph, 2));
    for (int k = 0; k < 2; k++) {
        Expr next = expr_add(graph, level, expr_integer(graph, k));
        Expr start = op == OP_STRETCH ? expr_binary(graph, OP_STRETCH_START, next, operands[1])
                                      : expr_sub(graph, next, lead);
        edges[k] = graph_intern(graph, OP_SUB, operands[0], start, EXPR_NONE);
    }
}

Switches switches_new(ExprGraph *graph, const Expr *roots, size_t count)
{
    Subgraph found = expr_switches(graph, roots, count);
    Switches switches = {.conditions = allocate(2 * found.count, sizeof(Expr)),
                         .staircases = allocate(found.count, sizeof(Expr))};
    for (size_t i = 0; i < found.count; i++)
        if (op_is_staircase(graph_node(graph, found.nodes[i])->op))
            switches.staircases[switches.staircase_count++] = found.nodes[i];
        else
            switches.conditions[switches.branch_count++] = found.nodes[i];
    switches.count = switches.branch_count;
    for (size_t i = 0; i < switches.staircase_count; i++, switches.count += 2) {
        ExprNode node = *graph_node(graph, switches.staircases[i]);
        staircase_edges(graph, node.op, node.operand, switches.staircases[i],
                        switches.conditions + switches.count);
    }
    free(found.nodes);

    Subgraph used = subgraph_of(graph, roots, count);
    for (size_t i = 0; i < used.count; i++)
        switches.has_comparisons |= op_table[graph_node(graph, used.nodes[i])->op].tie != 0;
    free(used.nodes);
    return switches;
}

void switches_free(Switches *switches)
{
    free(switches->conditions);
    free(switches->staircases);
    *switches = (Switches){0};
}

static Expr if_positive(ExprGraph *graph, Expr condition, Expr yes, Expr no)
{
    return expr_apply(graph, OP_IF_ABOVE, (Expr[]){condition, yes, no});
}

/* For each node of `used`, an expression that is 1 where a root needs it, and otherwise 0. */
static Expr *find_needs(ExprGraph *graph, const Subgraph *used, const Expr *roots, size_t count)
{
    Expr zero = expr_integer(graph, 0), one = expr_integer(graph, 1);
    Expr *needed = allocate(used->count, sizeof *needed);
    for (size_t i = 0; i < used->count; i++)
        needed[i] = zero;
    for (size_t i = 0; i < count; i++)
        needed[subgraph_index(used, roots[i])] = one;
    for (size_t i = used->count; i-- > 0;) {
        ExprNode node = *graph_node(graph, used->nodes[i]);
        for (int k = 0; k < op_arity(node.op); k++) {
            Expr here = needed[i], *anywhere = &needed[subgraph_index(used, node.operand[k])];
            if (k > 0 && op_table[node.op].tie != 0) {
                Expr taken[3] = {node.operand[0], k == 1 ? one : zero, k == 1 ? zero : one};
                here = if_positive(graph, here, expr_apply(graph, node.op, taken), zero);
            }
            *anywhere = *anywhere == here ? here : if_positive(graph, *anywhere, one, here);
        }
    }
    return needed;
}

void switches_while_live(ExprGraph *graph, const Switches *switches, const Expr *roots,
                         size_t count, Expr *out)
{
    Subgraph used = subgraph_of(graph, roots, count);
    Expr *needed = find_needs(graph, &used, roots, count), zero = expr_integer(graph, 0);
    for (size_t s = 0; s < switches->count; s++) {
        Expr owner = s < switches->branch_count
                         ? switches->conditions[s]
                         : switches->staircases[(s - switches->branch_count) / 2];
        out[s] =
            if_positive(graph, needed[subgraph_index(&used, owner)], switches->conditions[s], zero);
    }
    free(needed);
    free(used.nodes);
}
