#include "expr/speed.h"

#include <string.h>

#include "base/memory.h"
#include "expr/subgraph.h"

static bool is_varying_wave(const ExprGraph *graph, Expr expr)
{
    Op op = graph_node(graph, expr)->op;
    return (op == OP_SIN || op == OP_COS) && expr_varies(graph, expr);
}

static size_t count_angles(const ExprGraph *graph, const Subgraph *used)
{
    bool *is_angle = allocate(used->count, sizeof *is_angle);
    size_t count = 0;
    for (size_t i = 0; i < used->count; i++)
        if (is_varying_wave(graph, used->nodes[i])) {
            size_t angle = subgraph_index(used, graph_node(graph, used->nodes[i])->operand[0]);
            count += !is_angle[angle];
            is_angle[angle] = true;
        }
    free(is_angle);
    return count;
}

double expr_cost(const ExprGraph *graph, const Expr *roots, size_t count)
{
    enum { OPERATIONS_IN_FLIGHT = 8, CYCLES_OF_WORK_PER_ANGLE = 120 };
    Subgraph used = subgraph_of(graph, roots, count);
    double work = (double)count_angles(graph, &used) * CYCLES_OF_WORK_PER_ANGLE;
    uint32_t longest = 0;
    for (size_t i = 0; i < used.count; i++) {
        const ExprNode *node = graph_node(graph, used.nodes[i]);
        longest = node->latency > longest ? node->latency : longest;
        if (expr_varies(graph, used.nodes[i]) && !is_varying_wave(graph, used.nodes[i]))
            work += op_table[node->op].cycles;
    }
    free(used.nodes);
    return longest + work / OPERATIONS_IN_FLIGHT;
}

void expr_keep_cheaper(const ExprGraph *graph, Expr *chosen, const Expr *candidate, size_t count)
{
    if (expr_cost(graph, candidate, count) < expr_cost(graph, chosen, count))
        memcpy(chosen, candidate, count * sizeof *chosen);
}

/* constant*expr, with the constant joined to one at most `depth` products down; else EXPR_NONE. */
static Expr absorb(ExprGraph *graph, Expr constant, Expr expr, int depth)
{
    if (!expr_varies(graph, expr))
        return expr_mul(graph, constant, expr);
    ExprNode node = *graph_node(graph, expr);
    for (int side = 0; node.op == OP_MUL && depth > 0 && side < 2; side++) {
        Expr scaled = absorb(graph, constant, node.operand[side], depth - 1);
        if (scaled != EXPR_NONE)
            return expr_mul(graph, scaled, node.operand[!side]);
    }
    return EXPR_NONE;
}

Expr expr_fast_product(ExprGraph *graph, Expr a, Expr b)
{
    enum { SEARCH_DEPTH = 3 };
    Expr product = !expr_varies(graph, a)   ? absorb(graph, a, b, SEARCH_DEPTH)
                   : !expr_varies(graph, b) ? absorb(graph, b, a, SEARCH_DEPTH)
                                            : EXPR_NONE;
    return product != EXPR_NONE ? product : expr_mul(graph, a, b);
}

static Expr split_angle(ExprGraph *graph, Expr expr, const Expr *operands, const void *unused)
{
    (void)unused;
    if (!is_varying_wave(graph, expr))
        return expr_rebuild(graph, expr, operands);
    ExprNode angle = *graph_node(graph, operands[0]);
    Expr a = angle.operand[0], b = angle.operand[1];
    if ((angle.op != OP_ADD && angle.op != OP_SUB) || !expr_varies(graph, a) ||
        !expr_varies(graph, b))
        return expr_rebuild(graph, expr, operands);
    Op op = graph_node(graph, expr)->op;
    Expr same = expr_unary(graph, op, a), cos_b = expr_unary(graph, OP_COS, b);
    Expr other = expr_unary(graph, op == OP_SIN ? OP_COS : OP_SIN, a);
    Expr first = expr_mul(graph, same, cos_b);
    Expr second = expr_mul(graph, other, expr_unary(graph, OP_SIN, b));
    return expr_binary(graph, (angle.op == OP_ADD) == (op == OP_SIN) ? OP_ADD : OP_SUB, first,
                       second);
}

static size_t angles_below(const ExprGraph *graph, const Expr *roots, size_t count)
{
    Subgraph used = subgraph_of(graph, roots, count);
    size_t angles = count_angles(graph, &used);
    free(used.nodes);
    return angles;
}

void expr_share_angles(ExprGraph *graph, Expr *roots, size_t count)
{
    Expr *split = allocate(count, sizeof *split);
    expr_rewrite(graph, roots, count, split_angle, NULL, split);
    if (angles_below(graph, split, count) < angles_below(graph, roots, count))
        memcpy(roots, split, count * sizeof *roots);
    free(split);
}
