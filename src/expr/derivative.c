/* Symbolic derivatives, in forward mode. */
#include "expr/grammar.h"
#include "expr/graph.h"
#include "expr/subgraph.h"

/* What is differentiated by: one leaf, or time with the states moving at `rates`. */
typedef struct {
    Expr leaf;
    const Expr *rates;
    Expr zero, one;
} Direction;

/* f'(u) du, where f is `op` and u^exponent is the power with a fixed exponent. */
static Expr chain(ExprGraph *graph, Op op, Expr u, Expr exponent, Expr du)
{
    if (expr_is_zero(graph, du))
        return du;
    if (op == OP_NEG)
        return expr_neg(graph, du);
    if (op != OP_POW)
        return expr_differential(graph, op, u, EXPR_NONE, du, EXPR_NONE);
    /* Not the row's formula, which divides by u. */
    Expr lower = expr_binary(graph, OP_POW, u, expr_sub(graph, exponent, expr_integer(graph, 1)));
    return expr_mul(graph, expr_mul(graph, exponent, lower), du);
}

/* The chain rule where u may be flat on one side of a switch, as max(x, 0) is. There the slope of
 * sqrt(u) must be 0 and not 0/0, while that of u^2 is 2u on both sides. */
static Expr chain_by_sides(ExprGraph *graph, Op op, Expr u, Expr exponent, Expr du)
{
    ExprNode inner = *graph_node(graph, u), slope = *graph_node(graph, du);
    int flat = op_is_branch(slope.op) && expr_is_zero(graph, slope.operand[1]) ? 1 : 2;
    if (!op_is_branch(slope.op) || !expr_is_zero(graph, slope.operand[flat]))
        return chain(graph, op, u, exponent, du);
    int steep = 3 - flat;
    slope.operand[steep] = chain(graph, op, u, exponent, slope.operand[steep]);
    bool vanishes_anyway = op == OP_POW && expr_as_rational(graph, exponent) &&
                           graph_node(graph, exponent)->value > 1 && inner.op == slope.op &&
                           inner.operand[0] == slope.operand[0] &&
                           expr_is_zero(graph, inner.operand[flat]);
    return vanishes_anyway ? slope.operand[steep] : expr_apply(graph, slope.op, slope.operand);
}

static Expr binary_rule(ExprGraph *graph, Expr expr, Expr da, Expr db)
{
    ExprNode node = *graph_node(graph, expr);
    Expr a = node.operand[0], b = node.operand[1];
    switch (node.op) {
    case OP_MUL: {
        Expr first = expr_mul(graph, da, b);
        return expr_add(graph, first, expr_mul(graph, a, db));
    }
    case OP_DIV:
        return expr_div(graph, expr_sub(graph, da, expr_mul(graph, expr, db)), b);
    case OP_POW: {
        Expr by_base = chain_by_sides(graph, OP_POW, a, b, da);
        Expr slope = expr_mul(graph, expr, expr_unary(graph, OP_LOG, a));
        return expr_add(graph, by_base, expr_mul(graph, slope, db));
    }
    case OP_TABLE:
        return expr_mul(graph, expr_apply(graph, OP_TABLE_SLOPE, node.operand), da);
    case OP_ADD:
    case OP_SUB:
        return expr_binary(graph, node.op, da, db);
    default:
        return expr_differential(graph, node.op, a, b, da, db);
    }
}

static Expr differentiate(ExprGraph *graph, Expr expr, const Expr *slopes, const void *context)
{
    const Direction *direction = context;
    ExprNode node = *graph_node(graph, expr);
    if (expr == direction->leaf)
        return direction->one;
    if (node.op == OP_STATE && direction->rates)
        return direction->rates[node.index];

    bool constant = true;
    for (int i = 0; i < op_arity(node.op); i++)
        constant = constant && slopes[i] == direction->zero;
    if (constant || op_table[node.op].rule == RULE_LEVEL)
        return direction->zero;
    if (op_is_branch(node.op))
        return expr_apply(graph, node.op, (Expr[]){node.operand[0], slopes[1], slopes[2]});
    if (op_arity(node.op) >= 2)
        return binary_rule(graph, expr, slopes[0], slopes[1]);
    return chain_by_sides(graph, node.op, node.operand[0], EXPR_NONE, slopes[0]);
}

static Direction direction_of(ExprGraph *graph, Expr leaf, const Expr *rates)
{
    Expr zero = expr_integer(graph, 0);
    return (Direction){leaf, rates, zero, expr_integer(graph, 1)};
}

void expr_derivatives(ExprGraph *graph, const Expr *exprs, size_t count, Expr leaf, Expr *out)
{
    Direction direction = direction_of(graph, leaf, NULL);
    expr_rewrite(graph, exprs, count, differentiate, &direction, out);
}

Expr expr_derivative(ExprGraph *graph, Expr expr, Expr leaf)
{
    expr_derivatives(graph, &expr, 1, leaf, &expr);
    return expr;
}

Expr expr_time_derivative(ExprGraph *graph, Expr expr, const Expr *rates)
{
    Direction direction = direction_of(graph, expr_leaf(graph, OP_TIME, 0), rates);
    expr_rewrite(graph, &expr, 1, differentiate, &direction, &expr);
    return expr;
}
