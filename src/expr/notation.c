#include "expr/notation.h"

#include "expr/mathml.h"

/* clang-format off */
/* The functions that a branch may have come from. */
enum { AS_SIGN, AS_MINUS_SIGN, AS_ABS, AS_MAX, AS_MIN, AS_HEAVISIDE };
static const Notation branch_functions[] = {
    [AS_SIGN] = {{"sign(@0)", "\\operatorname{sgn}(@0)", MATHML_CALL("sgn", "@0")}, BINDS_ATOM, {0}},
    [AS_MINUS_SIGN] = {{"-sign(@0)", "-\\operatorname{sgn}(@0)",
        MATHML_NEGATIVE MATHML_CALL("sgn", "@0")}, BINDS_SIGN, {0}},
    [AS_ABS] = {{"abs(@0)", "\\lvert @0 \\rvert", MATHML_FENCED("|", "@0", "|")}, BINDS_ATOM, {0}},
    [AS_MAX] = {{"max(@1, @2)", "\\max(@1, @2)", MATHML_CALL("max", "@1" MATHML_COMMA "@2")},
        BINDS_ATOM, {0}},
    [AS_MIN] = {{"min(@2, @1)", "\\min(@2, @1)", MATHML_CALL("min", "@2" MATHML_COMMA "@1")},
        BINDS_ATOM, {0}},
    [AS_HEAVISIDE] = {{"heaviside(@0)", "\\operatorname{H}(@0)", MATHML_CALL("heaviside", "@0")},
        BINDS_ATOM, {0}},
};

#define COMPARISON(text, latex, mathml) \
    {{"(#3 " text " #4)", "\\left[#3 " latex " #4\\right]", \
      MATHML_FENCED("[", "@3" MO(mathml) "@4", "]")}, BINDS_ATOM, {0}}
/* By the operation, and then by whether its 1 is below. */
static const Notation comparisons[2][2] = {
    {COMPARISON(">", ">", "&gt;"), COMPARISON("<=", "\\le", "≤")},
    {COMPARISON(">=", "\\ge", "≥"), COMPARISON("<", "<", "&lt;")},
};
/* clang-format on */

static bool is_negation(const ExprGraph *graph, Expr expr, Expr of)
{
    const ExprNode *node = graph_node(graph, expr), *other = graph_node(graph, of);
    if (node->op == OP_SUB && other->op == OP_SUB)
        return node->operand[0] == other->operand[1] && node->operand[1] == other->operand[0];
    return (node->op == OP_NEG && node->operand[0] == of) ||
           (other->op == OP_NEG && other->operand[0] == expr);
}

static bool is_difference(const ExprGraph *graph, Expr g, Expr a, Expr b)
{
    const ExprNode *node = graph_node(graph, g);
    return (node->op == OP_SUB && node->operand[0] == a && node->operand[1] == b) ||
           (expr_is_zero(graph, b) && g == a) ||
           (expr_is_zero(graph, a) && is_negation(graph, b, g));
}

/* A branch is written as the function that it came from, where it still is one. */
static Notation branch_notation(const ExprGraph *graph, const ExprNode *node)
{
    Expr g = node->operand[0], above = node->operand[1], below = node->operand[2];
    if (expr_equals(graph, above, 1) && expr_equals(graph, below, -1))
        return branch_functions[AS_SIGN];
    if (expr_equals(graph, above, -1) && expr_equals(graph, below, 1))
        return branch_functions[AS_MINUS_SIGN];
    if (above == g && is_negation(graph, below, g))
        return branch_functions[AS_ABS];
    if (is_difference(graph, g, above, below))
        return branch_functions[AS_MAX];
    if (is_difference(graph, g, below, above))
        return branch_functions[AS_MIN];
    if (expr_equals(graph, above, 1) && expr_is_zero(graph, below))
        return branch_functions[AS_HEAVISIDE];
    Notation notation = op_table[OP_BRANCH].notation;
    if (expr_is_zero(graph, below))
        notation.forms[MARKUP_TEXT] = "@1*(1 + sign(@0))/2";
    else if (expr_is_zero(graph, above))
        notation.forms[MARKUP_TEXT] = "@2*(1 - sign(@0))/2";
    return notation;
}

/* A condition that gives 1 or 0 is written as a comparison, and typeset as Iverson's bracket. */
static Notation condition_notation(const ExprGraph *graph, const ExprNode *node)
{
    for (int k = 0; k < 2; k++)
        if (expr_equals(graph, node->operand[1 + k], 1) &&
            expr_is_zero(graph, node->operand[2 - k]))
            return comparisons[node->op == OP_IF_NOT_BELOW][k];
    return op_table[node->op].notation;
}

Notation notation_of(const ExprGraph *graph, const ExprNode *node)
{
    return node->op == OP_BRANCH    ? branch_notation(graph, node)
           : op_is_branch(node->op) ? condition_notation(graph, node)
                                    : op_table[node->op].notation;
}
