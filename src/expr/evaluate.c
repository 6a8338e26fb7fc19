/* Runs a tape, in doubles or in MPFR. */
#include "expr/tape.h"

#include <float.h>
#include <math.h>

#include "expr/multiprecision.h"
#include "expr/table.h"

static double operate(const ExprNode *node, const double *work)
{
    const Operation *row = &op_table[node->op];
    double a = work[node->operand[0]];
    if (row->arity == 1)
        return node->op == OP_NEG ? -a : row->unary(a);
    double b = work[node->operand[1]];
    if (row->rule == RULE_BRANCH) {
        double below = work[node->operand[2]];
        int side = op_side(node->op, (a > 0) - (a < 0));
        return isnan(a) ? NAN : side > 0 ? b : side < 0 ? below : (b + below) / 2;
    }
    if (node->table)
        return table_apply(node, a, b);
    if (node->op != OP_REMAINDER)
        return row->binary(a, b);
    /* as in kernel/number/scalar.h */
    return (a - b) * work[node->operand[2]] < 0 && fabs(a - b) <= 2 * DBL_EPSILON * fabs(a) ? 0
                                                                                            : a - b;
}

static double node_value(const ExprNode *node, double t, const double *state,
                         const double *parameters, const double *work)
{
    const Expr *operand = node->operand;
    switch (node->op) {
    case OP_TIME:
        return t;
    case OP_STATE:
        return state[node->index];
    case OP_PARAMETER:
        return parameters[node->index];
    case OP_ADD:
        return work[operand[0]] + work[operand[1]];
    case OP_SUB:
        return work[operand[0]] - work[operand[1]];
    case OP_MUL:
        return work[operand[0]] * work[operand[1]];
    case OP_DIV:
        return work[operand[0]] / work[operand[1]];
    default:
        return op_arity(node->op) == 0 ? node->value : operate(node, work);
    }
}

void tape_evaluate(const Tape *tape, double t, const double *state, const double *parameters,
                   double *work, double *out)
{
    for (size_t i = 0; i < tape->count; i++)
        work[i] = node_value(&tape->nodes[i], t, state, parameters, work);
    for (size_t i = 0; i < tape->root_count; i++)
        out[i] = work[tape->roots[i]];
}

void literal_to_mpfr(mpfr_ptr out, const ExprNode *node)
{
    if (node->op == OP_DATA) {
        mpfr_set_ui(out, node->index, MPFR_RNDN);
        return;
    }
    if (node->op == OP_PI) {
        mpfr_const_pi(out, MPFR_RNDN);
        return;
    }
    mpq_t exact;
    mpq_init(exact);
    mpq_set_str(exact, node->number, 10);
    mpfr_set_q(out, exact, MPFR_RNDN);
    mpq_clear(exact);
}

static void choose_side(mpfr_ptr out, Op op, mpfr_srcptr g, mpfr_srcptr above, mpfr_srcptr below)
{
    int side = mpfr_nan_p(g) ? 0 : op_side(op, mpfr_sgn(g));
    if (mpfr_nan_p(g)) {
        mpfr_set_nan(out);
    } else if (side == 0) {
        mpfr_add(out, above, below, MPFR_RNDN);
        mpfr_div_2ui(out, out, 1, MPFR_RNDN);
    } else {
        mpfr_set(out, side < 0 ? below : above, MPFR_RNDN);
    }
}

void node_apply_mpfr(mpfr_ptr out, const ExprNode *node, mpfr_srcptr a, mpfr_srcptr b)
{
    if (node->table)
        table_apply_mpfr(out, node, a, b);
    else
        op_apply_mpfr(out, node->op, a, b);
}

static void operate_mpfr(mpfr_ptr out, const ExprNode *node, mpfr_srcptr work)
{
    const Expr *operand = node->operand;
    if (op_is_branch(node->op))
        choose_side(out, node->op, work + operand[0], work + operand[1], work + operand[2]);
    else
        node_apply_mpfr(out, node, work + operand[0], work + operand[op_arity(node->op) > 1]);
}

void tape_evaluate_mpfr(const Tape *tape, mpfr_srcptr t, mpfr_srcptr state, mpfr_srcptr parameters,
                        mpfr_ptr out)
{
    if (tape->root_count == 0)
        return;
    mpfr_ptr work = mp_array_new(tape->count, mpfr_get_prec(out));
    for (size_t i = 0; i < tape->count; i++) {
        const ExprNode *node = &tape->nodes[i];
        if (node->op == OP_NUMBER || node->op == OP_PI || node->op == OP_DATA)
            literal_to_mpfr(work + i, node);
        else if (node->op == OP_TIME)
            mpfr_set(work + i, t, MPFR_RNDN);
        else if (node->op == OP_STATE)
            mpfr_set(work + i, state + node->index, MPFR_RNDN);
        else if (node->op == OP_PARAMETER)
            mpfr_set(work + i, parameters + node->index, MPFR_RNDN);
        else
            operate_mpfr(work + i, node, work);
    }
    for (size_t i = 0; i < tape->root_count; i++)
        mpfr_set(out + i, work + tape->roots[i], MPFR_RNDN);
    mp_array_free(work, tape->count);
}
