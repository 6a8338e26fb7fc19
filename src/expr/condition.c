#include "expr/condition.h"

/* A condition with more comparisons than this is computed as a number, and then tested. */
enum { MOST_MERGED = 64 };

static bool is_conditional(const ExprNode *node)
{
    return op_table[node->op].tie != 0;
}

static bool is_small(const ExprGraph *graph, Expr condition, int *room)
{
    const ExprNode *node = graph_node(graph, condition);
    return !is_conditional(node) || (--*room >= 0 && is_small(graph, node->operand[1], room) &&
                                     is_small(graph, node->operand[2], room));
}

/* With `merge`, the condition's own branches choose between `yes` and `no`, so that they are the
 * only switches. */
static Expr choose(ExprGraph *graph, Expr condition, Expr yes, Expr no, bool merge)
{
    ExprNode node = *graph_node(graph, condition);
    if (merge && is_conditional(&node)) {
        for (int k = 1; k <= 2; k++)
            node.operand[k] = choose(graph, node.operand[k], yes, no, merge);
        return expr_apply(graph, node.op, node.operand);
    }
    Expr unless_above = expr_apply(graph, OP_IF_NOT_BELOW, (Expr[]){condition, no, yes});
    return expr_apply(graph, OP_IF_ABOVE, (Expr[]){condition, yes, unless_above});
}

static Expr expr_if(ExprGraph *graph, Expr condition, Expr yes, Expr no)
{
    return choose(graph, condition, yes, no, is_small(graph, condition, &(int){MOST_MERGED}));
}

Expr expr_logical(ExprGraph *graph, Op op, const Expr *operands)
{
    Expr no = expr_integer(graph, 0), yes = expr_integer(graph, 1), first = operands[0];
    if (op == OP_IF)
        return expr_if(graph, first, operands[1], operands[2]);
    if (op == OP_NOT)
        return expr_if(graph, first, no, yes);
    if (op == OP_AND || op == OP_OR) {
        Expr second = expr_if(graph, operands[1], yes, no);
        return op == OP_AND ? expr_if(graph, first, second, no)
                            : expr_if(graph, first, yes, second);
    }
    bool true_above = op == OP_GREATER || op == OP_GREATER_EQUAL;
    Expr branch[3] = {expr_sub(graph, first, operands[1]), true_above ? yes : no,
                      true_above ? no : yes};
    return expr_apply(
        graph, op == OP_GREATER || op == OP_LESS_EQUAL ? OP_IF_ABOVE : OP_IF_NOT_BELOW, branch);
}
