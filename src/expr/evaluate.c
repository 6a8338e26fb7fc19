/* Runs a tape, in doubles or in MPFR. */
#include "expr/tape.h"

#include <math.h>

#include "expr/multiprecision.h"

static const struct {
    double (*plain)(double);
    int (*precise)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t);
    bool periodic;
} functions[OP_COUNT] = {
    [OP_NEG] = {NULL, mpfr_neg, false},   [OP_SIN] = {sin, mpfr_sin, true},
    [OP_COS] = {cos, mpfr_cos, true},     [OP_TAN] = {tan, mpfr_tan, true},
    [OP_ASIN] = {asin, mpfr_asin, false}, [OP_ACOS] = {acos, mpfr_acos, false},
    [OP_ATAN] = {atan, mpfr_atan, false}, [OP_SINH] = {sinh, mpfr_sinh, false},
    [OP_COSH] = {cosh, mpfr_cosh, false}, [OP_TANH] = {tanh, mpfr_tanh, false},
    [OP_EXP] = {exp, mpfr_exp, false},    [OP_LOG] = {log, mpfr_log, false},
    [OP_SQRT] = {sqrt, mpfr_sqrt, false},
};

static double operate(const ExprNode *node, const double *work)
{
    double a = work[node->operand[0]];
    if (op_arity(node->op) == 1)
        return node->op == OP_NEG ? -a : functions[node->op].plain(a);
    double b = work[node->operand[1]];
    switch (node->op) {
    case OP_ADD:
        return a + b;
    case OP_SUB:
        return a - b;
    case OP_MUL:
        return a * b;
    case OP_DIV:
        return a / b;
    case OP_POW:
        return pow(a, b);
    case OP_ATAN2:
        return atan2(a, b);
    default: {
        double below = work[node->operand[2]];
        return a > 0 ? b : a < 0 ? below : a == 0 ? (b + below) / 2 : NAN;
    }
    }
}

void tape_evaluate(const Tape *tape, double t, const double *state, const double *parameters,
                   double *work, double *out)
{
    for (size_t i = 0; i < tape->count; i++) {
        const ExprNode *node = &tape->nodes[i];
        if (node->op == OP_TIME)
            work[i] = t;
        else if (node->op == OP_STATE)
            work[i] = state[node->index];
        else if (node->op == OP_PARAMETER)
            work[i] = parameters[node->index];
        else
            work[i] = op_arity(node->op) == 0 ? node->value : operate(node, work);
    }
    for (size_t i = 0; i < tape->root_count; i++)
        out[i] = work[tape->roots[i]];
}

static void set_number(mpfr_ptr out, const char *number)
{
    mpq_t exact;
    mpq_init(exact);
    mpq_set_str(exact, number, 10);
    mpfr_set_q(out, exact, MPFR_RNDN);
    mpq_clear(exact);
}

static void choose_side(mpfr_ptr out, mpfr_srcptr g, mpfr_srcptr above, mpfr_srcptr below)
{
    if (mpfr_nan_p(g)) {
        mpfr_set_nan(out);
    } else if (mpfr_zero_p(g)) {
        mpfr_add(out, above, below, MPFR_RNDN);
        mpfr_div_2ui(out, out, 1, MPFR_RNDN);
    } else {
        mpfr_set(out, mpfr_signbit(g) ? below : above, MPFR_RNDN);
    }
}

static void operate_mpfr(mpfr_ptr out, const ExprNode *node, mpfr_srcptr work)
{
    static int (*const binary[OP_COUNT])(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t) = {
        [OP_ADD] = mpfr_add, [OP_SUB] = mpfr_sub, [OP_MUL] = mpfr_mul,
        [OP_DIV] = mpfr_div, [OP_POW] = mpfr_pow, [OP_ATAN2] = mpfr_atan2};
    /* Reducing an angle beyond the range of any precision could take MPFR hours. */
    enum { LARGEST_ANGLE_EXPONENT = 16384 };

    mpfr_srcptr a = work + node->operand[0];
    if (node->op == OP_BRANCH)
        choose_side(out, a, work + node->operand[1], work + node->operand[2]);
    else if (binary[node->op])
        binary[node->op](out, a, work + node->operand[1], MPFR_RNDN);
    else if (functions[node->op].periodic && mpfr_regular_p(a) &&
             mpfr_get_exp(a) > LARGEST_ANGLE_EXPONENT)
        mpfr_set_nan(out);
    else
        functions[node->op].precise(out, a, MPFR_RNDN);
}

void tape_evaluate_mpfr(const Tape *tape, mpfr_srcptr t, mpfr_srcptr state, mpfr_srcptr parameters,
                        mpfr_ptr out)
{
    if (tape->root_count == 0)
        return;
    mpfr_ptr work = mp_array_new(tape->count, mpfr_get_prec(out));
    for (size_t i = 0; i < tape->count; i++) {
        const ExprNode *node = &tape->nodes[i];
        if (node->op == OP_NUMBER)
            set_number(work + i, node->number);
        else if (node->op == OP_PI)
            mpfr_const_pi(work + i, MPFR_RNDN);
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
