#include "model/pivots.h"

#include "base/memory.h"
#include "expr/simplify.h"
#include "expr/subgraph.h"

/* Ordered, so that a sum is as good as its best term and a product as its worst factor. */
typedef enum { ANY_SIGN, NOT_NEGATIVE, POSITIVE } Sign;

static Sign sign_of(const System *system, const ExprNode *node, Sign a, Sign b)
{
    Sign worst = a < b ? a : b, best = a < b ? b : a;
    switch (node->op) {
    case OP_NUMBER:
    case OP_PI:
        return node->value > 0 ? POSITIVE : ANY_SIGN;
    case OP_PARAMETER:
        return system->symbols[node->index].must_be_positive ? POSITIVE : ANY_SIGN;
    case OP_ADD:
        return worst == ANY_SIGN ? ANY_SIGN : best;
    case OP_MUL:
    case OP_DIV:
        return worst;
    case OP_POW:
        return a == ANY_SIGN && expr_equals(system->graph, node->operand[1], 2) ? NOT_NEGATIVE : a;
    case OP_SQRT:
        return a == POSITIVE ? POSITIVE : NOT_NEGATIVE;
    default:
        return op_table[node->op].traits & OPERATION_POSITIVE ? POSITIVE : ANY_SIGN;
    }
}

static bool is_positive(const System *system, Expr expr)
{
    Subgraph used = subgraph_of(system->graph, &expr, 1);
    Sign *signs = allocate(used.count + 1, sizeof *signs); /* the last is for absent operands */
    for (size_t i = 0; i < used.count; i++) {
        const ExprNode *node = graph_node(system->graph, used.nodes[i]);
        signs[i] = sign_of(system, node, signs[subgraph_index(&used, node->operand[0])],
                           signs[subgraph_index(&used, node->operand[1])]);
    }
    bool positive = signs[subgraph_index(&used, expr)] == POSITIVE;
    free(signs);
    free(used.nodes);
    return positive;
}

/* A pivot of a few operations, with its common factors taken out; a longer one as it is. */
static Expr factored(ExprGraph *graph, Expr pivot)
{
    enum { MOST_NODES = 64 };
    Subgraph used = subgraph_of(graph, &pivot, 1);
    if (used.count <= MOST_NODES)
        expr_simplify(graph, &pivot, 1, NULL, FORM_READABLE, &pivot);
    free(used.nodes);
    return pivot;
}

void find_pivot_factors(System *system, const Expr *pivots)
{
    ExprGraph *graph = system->graph;
    Expr *roots = allocate(system->dof, sizeof *roots);
    for (size_t i = 0; i < system->dof; i++)
        roots[i] = factored(graph, pivots[i]);
    Subgraph used = subgraph_of(graph, roots, system->dof);
    bool *is_factor = allocate(used.count, sizeof *is_factor);
    for (size_t i = 0; i < system->dof; i++)
        is_factor[subgraph_index(&used, roots[i])] = true;

    for (size_t i = used.count; i-- > 0;) {
        ExprNode node = *graph_node(graph, used.nodes[i]);
        if (!is_factor[i] || !expr_varies(graph, used.nodes[i]))
            continue;
        bool is_power = node.op == OP_POW && graph_node(graph, node.operand[1])->value > 0;
        if (node.op == OP_MUL)
            is_factor[subgraph_index(&used, node.operand[1])] = true;
        if (node.op == OP_MUL || node.op == OP_DIV || node.op == OP_NEG || is_power)
            is_factor[subgraph_index(&used, node.operand[0])] = true;
        else if (!is_positive(system, used.nodes[i]))
            *APPEND(system->pivots, system->pivot_count) = used.nodes[i];
    }
    free(is_factor);
    free(used.nodes);
    free(roots);
}
