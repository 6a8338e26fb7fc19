/* Constructors that fold numbers exactly. None regroups operations, so rounding stays as typed. */
#include "expr/graph.h"

#include <stdlib.h>

/* Arithmetic whose exact result would be longer than this is left to floating point. */
enum { FOLDED_BITS_LIMIT = 16384 };

bool expr_equals(const ExprGraph *graph, Expr expr, long value)
{
    mpq_srcptr rational = expr_as_rational(graph, expr);
    return rational && mpq_cmp_si(rational, value, 1) == 0;
}

bool expr_is_zero(const ExprGraph *graph, Expr expr)
{
    mpq_srcptr rational = expr_as_rational(graph, expr);
    return rational && mpq_sgn(rational) == 0;
}

bool expr_varies(const ExprGraph *graph, Expr expr)
{
    return node_varies(graph_node(graph, expr));
}

static size_t bits_of(mpq_srcptr value)
{
    return mpz_sizeinbase(mpq_numref(value), 2) + mpz_sizeinbase(mpq_denref(value), 2);
}

static bool exact_power(mpq_ptr out, mpq_srcptr base, mpq_srcptr exponent)
{
    if (mpz_cmp_ui(mpq_denref(exponent), 1) != 0 ||
        mpz_cmpabs_ui(mpq_numref(exponent), FOLDED_BITS_LIMIT) > 0)
        return false;
    long power = mpz_get_si(mpq_numref(exponent));
    if (bits_of(base) * (size_t)labs(power) > FOLDED_BITS_LIMIT || (power < 0 && !mpq_sgn(base)))
        return false;
    mpz_pow_ui(mpq_numref(out), mpq_numref(base), (unsigned long)labs(power));
    mpz_pow_ui(mpq_denref(out), mpq_denref(base), (unsigned long)labs(power));
    if (power < 0)
        mpq_inv(out, out);
    return true;
}

static bool exact_result(mpq_ptr out, Op op, mpq_srcptr a, mpq_srcptr b)
{
    static void (*const arithmetic[OP_COUNT])(mpq_ptr, mpq_srcptr, mpq_srcptr) = {
        [OP_ADD] = mpq_add, [OP_SUB] = mpq_sub, [OP_MUL] = mpq_mul, [OP_DIV] = mpq_div};
    if (op == OP_POW)
        return exact_power(out, a, b);
    if (!arithmetic[op] || (op == OP_DIV && !mpq_sgn(b)))
        return false;
    arithmetic[op](out, a, b);
    return bits_of(out) <= FOLDED_BITS_LIMIT;
}

static Expr fold_numbers(ExprGraph *graph, Op op, Expr a, Expr b)
{
    mpq_t result;
    mpq_init(result);
    bool exact = exact_result(result, op, expr_as_rational(graph, a), expr_as_rational(graph, b));
    Expr expr = exact ? expr_rational(graph, result) : graph_intern(graph, op, a, b, EXPR_NONE);
    mpq_clear(result);
    return expr;
}

/* The x of -x, else EXPR_NONE. */
static Expr negated(const ExprGraph *graph, Expr expr)
{
    const ExprNode *node = graph_node(graph, expr);
    return node->op == OP_NEG ? node->operand[0] : EXPR_NONE;
}

Expr expr_neg(ExprGraph *graph, Expr a)
{
    if (expr_as_rational(graph, a))
        return fold_numbers(graph, OP_SUB, expr_integer(graph, 0), a);
    Expr inner = negated(graph, a);
    return inner != EXPR_NONE ? inner : graph_intern(graph, OP_NEG, a, EXPR_NONE, EXPR_NONE);
}

static Expr fold_sum(ExprGraph *graph, Op op, Expr a, Expr b)
{
    if (expr_is_zero(graph, b))
        return a;
    if (expr_is_zero(graph, a))
        return op == OP_ADD ? b : expr_neg(graph, b);
    if (negated(graph, b) != EXPR_NONE) {
        b = negated(graph, b);
        op = op == OP_ADD ? OP_SUB : OP_ADD;
    }
    return op == OP_SUB && a == b ? expr_integer(graph, 0)
                                  : graph_intern(graph, op, a, b, EXPR_NONE);
}

static Expr fold_product(ExprGraph *graph, Op op, Expr a, Expr b)
{
    if (op == OP_MUL && expr_is_zero(graph, b))
        return b;
    if (expr_is_zero(graph, a) || expr_equals(graph, b, 1))
        return a;
    if (expr_equals(graph, b, -1))
        return expr_neg(graph, a);
    if (op == OP_MUL && expr_equals(graph, a, -1))
        return expr_neg(graph, b);
    if (negated(graph, a) != EXPR_NONE && negated(graph, b) != EXPR_NONE)
        return graph_intern(graph, op, negated(graph, a), negated(graph, b), EXPR_NONE);
    return graph_intern(graph, op, a, b, EXPR_NONE);
}

static Expr fold_remainder(ExprGraph *graph, Expr u, Expr multiple, Expr v)
{
    if (expr_as_rational(graph, u) && expr_as_rational(graph, multiple))
        return expr_sub(graph, u, multiple);
    return graph_intern(graph, OP_REMAINDER, u, multiple, v);
}

static Expr modulo(ExprGraph *graph, Expr u, Expr v)
{
    Expr quotient = expr_div(graph, u, v);
    if (expr_is_zero(graph, v)) /* which has no value, as 0 times infinity has none */
        return graph_intern(graph, OP_DIV, v, v, EXPR_NONE);
    return fold_remainder(graph, u, expr_mul(graph, v, expr_unary(graph, OP_FLOOR, quotient)), v);
}

Expr expr_binary(ExprGraph *graph, Op op, Expr a, Expr b)
{
    if (op == OP_MOD)
        return modulo(graph, a, b);
    if (op == OP_MUL && (expr_equals(graph, a, 1) || expr_equals(graph, b, 1)))
        return expr_equals(graph, a, 1) ? b : a; /* the commonest case, kept clear of GMP */
    if (expr_as_rational(graph, a) && expr_as_rational(graph, b))
        return fold_numbers(graph, op, a, b);
    if (op == OP_ADD || op == OP_SUB)
        return fold_sum(graph, op, a, b);
    if (op == OP_MUL || op == OP_DIV)
        return fold_product(graph, op, a, b);
    if (op == OP_POW && expr_equals(graph, b, 1))
        return a;
    if (op == OP_POW && expr_is_zero(graph, b))
        return expr_integer(graph, 1);
    return graph_intern(graph, op, a, b, EXPR_NONE);
}

/* Whether a function's value at `argument` is exactly a whole number, as cos(0) is. */
static bool whole_value(long *out, Op op, long argument)
{
    MPFR_DECL_INIT(value, 32);
    mpfr_set_si(value, argument, MPFR_RNDN);
    bool exact = op_table[op].unary_mpfr(value, value, MPFR_RNDN) == 0 && mpfr_integer_p(value);
    *out = exact ? mpfr_get_si(value, MPFR_RNDN) : 0;
    return exact;
}

/* With enough bits that no fraction is taken for a whole number or a half. */
static Expr level_of(ExprGraph *graph, Op op, mpq_srcptr argument)
{
    mpfr_t value;
    mpfr_init2(value, (mpfr_prec_t)bits_of(argument) + 8);
    mpfr_set_q(value, argument, MPFR_RNDN);
    op_table[op].unary_mpfr(value, value, MPFR_RNDN);
    mpq_t level;
    mpq_init(level);
    mpfr_get_q(level, value);
    Expr expr = expr_rational(graph, level);
    mpq_clear(level);
    mpfr_clear(value);
    return expr;
}

Expr expr_unary(ExprGraph *graph, Op op, Expr a)
{
    if (op_is_staircase(op) && expr_as_rational(graph, a))
        return level_of(graph, op, expr_as_rational(graph, a));
    if (op == OP_NEG)
        return expr_neg(graph, a);
    for (long argument = 0, value; argument <= 1; argument++)
        if (expr_equals(graph, a, argument) && whole_value(&value, op, argument))
            return expr_integer(graph, value);
    return graph_intern(graph, op, a, EXPR_NONE, EXPR_NONE);
}

/* An older node that is -g, else EXPR_NONE: g and -g switch together, and should be one node. */
static Expr older_opposite(const ExprGraph *graph, Expr g)
{
    const ExprNode *node = graph_node(graph, g);
    Expr opposite = node->op == OP_SUB
                        ? graph_find(graph, OP_SUB, node->operand[1], node->operand[0])
                        : negated(graph, g);
    return opposite < g ? opposite : EXPR_NONE;
}

static Expr fold_branch(ExprGraph *graph, Op op, Expr g, Expr above, Expr below)
{
    mpq_srcptr number = expr_as_rational(graph, g);
    if (above == below)
        return above;
    if (number && op_side(op, mpq_sgn(number)) == 0)
        return expr_div(graph, expr_add(graph, above, below), expr_integer(graph, 2));
    if (number)
        return op_side(op, mpq_sgn(number)) > 0 ? above : below;
    Expr sides[2] = {above, below};
    bool swap = false;
    for (; older_opposite(graph, g) != EXPR_NONE; swap = !swap)
        g = older_opposite(graph, g);
    if (swap && op != OP_BRANCH)
        op = op == OP_IF_ABOVE ? OP_IF_NOT_BELOW : OP_IF_ABOVE;
    return graph_intern(graph, op, g, sides[swap], sides[!swap]);
}

Expr expr_branch(ExprGraph *graph, Expr g, Expr above, Expr below)
{
    return fold_branch(graph, OP_BRANCH, g, above, below);
}

Expr expr_apply(ExprGraph *graph, Op op, const Expr *operands)
{
    if (op_arity(op) == 1)
        return expr_unary(graph, op, operands[0]);
    if (op_arity(op) == 2)
        return expr_binary(graph, op, operands[0], operands[1]);
    if (op_is_branch(op))
        return fold_branch(graph, op, operands[0], operands[1], operands[2]);
    if (op == OP_REMAINDER)
        return fold_remainder(graph, operands[0], operands[1], operands[2]);
    return graph_intern(graph, op, operands[0], operands[1], operands[2]);
}

Expr expr_add(ExprGraph *graph, Expr a, Expr b)
{
    return expr_binary(graph, OP_ADD, a, b);
}

Expr expr_sub(ExprGraph *graph, Expr a, Expr b)
{
    return expr_binary(graph, OP_SUB, a, b);
}

Expr expr_mul(ExprGraph *graph, Expr a, Expr b)
{
    return expr_binary(graph, OP_MUL, a, b);
}

Expr expr_div(ExprGraph *graph, Expr a, Expr b)
{
    return expr_binary(graph, OP_DIV, a, b);
}
