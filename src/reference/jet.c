#include "reference/jet.h"

#include <math.h>

#include "base/memory.h"
#include "expr/multiprecision.h"
#include "reference/convolve.h"

enum {
    GUARD_BITS = 24, /* between a step's accuracy and its arithmetic's */
    SLACK_BITS = 16, /* by which a step's first terms may exceed the state */
};
_Static_assert(JET_BITS_LIMIT + GUARD_BITS < CONVOLVE_LIMB_LIMIT * GMP_NUMB_BITS, "too many limbs");

mpfr_prec_t jet_precision(int bits)
{
    /* Not rounded up to whole limbs: two passes that round alike would share their errors. */
    return bits + GUARD_BITS;
}

size_t jet_order(int bits)
{
    /* The work is least when each term is e^2 times smaller than the last. */
    return (size_t)(bits * M_LN2 / 2) + 2;
}

double jet_allowance(const Jet *jet, size_t k)
{
    return SLACK_BITS - (double)(jet->bits + SLACK_BITS) * k / jet->order;
}

static int limbs_for_term(const Jet *jet, size_t k)
{
    int wanted = (int)(jet->bits + jet_allowance(jet, k) + 12) / GMP_NUMB_BITS + 1;
    int held = (int)((jet_precision(jet->bits) - 1) / GMP_NUMB_BITS) + 1;
    return wanted < held ? wanted : held;
}

static size_t series_size(const Jet *jet)
{
    return jet->order + 2;
}

mpfr_ptr jet_state(const Jet *jet, size_t index)
{
    return jet->states + index * series_size(jet);
}

mpfr_ptr jet_item(const Jet *jet, Expr item)
{
    const Recurrence *recurrence = &jet->list->items[item];
    if (recurrence->rule == RULE_STATE)
        return jet_state(jet, recurrence->node.index);
    return jet->items + item * series_size(jet);
}

mpfr_ptr jet_probed(const Jet *jet, mpfr_ptr series)
{
    return series + jet->order + 1;
}

static void take_branch(const Jet *jet, mpfr_ptr out, const ExprNode *node, size_t slot)
{
    mpfr_srcptr above = jet_item(jet, node->operand[1]) + slot;
    mpfr_srcptr below = jet_item(jet, node->operand[2]) + slot;
    int side = (int)jet->sides[node->operand[0]];
    if (side != 0) {
        mpfr_set(out, side > 0 ? above : below, MPFR_RNDN);
    } else {
        mpfr_add(out, above, below, MPFR_RNDN);
        mpfr_div_2ui(out, out, 1, MPFR_RNDN);
    }
}

/* The value of an item that has operands, from theirs in the same slot. */
static void evaluate(const Jet *jet, Expr item, size_t slot)
{
    static int (*const unary[OP_COUNT])(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t) = {
        [OP_NEG] = mpfr_neg,   [OP_SIN] = mpfr_sin,   [OP_COS] = mpfr_cos,   [OP_TAN] = mpfr_tan,
        [OP_ASIN] = mpfr_asin, [OP_ACOS] = mpfr_acos, [OP_ATAN] = mpfr_atan, [OP_SINH] = mpfr_sinh,
        [OP_COSH] = mpfr_cosh, [OP_TANH] = mpfr_tanh, [OP_EXP] = mpfr_exp,   [OP_LOG] = mpfr_log,
        [OP_SQRT] = mpfr_sqrt,
    };
    static int (*const binary[OP_COUNT])(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t) = {
        [OP_ADD] = mpfr_add, [OP_SUB] = mpfr_sub, [OP_MUL] = mpfr_mul,
        [OP_DIV] = mpfr_div, [OP_POW] = mpfr_pow, [OP_ATAN2] = mpfr_atan2,
    };
    const ExprNode *node = &jet->list->items[item].node;
    mpfr_ptr out = jet_item(jet, item) + slot;
    if (unary[node->op])
        unary[node->op](out, jet_item(jet, node->operand[0]) + slot, MPFR_RNDN);
    else if (binary[node->op])
        binary[node->op](out, jet_item(jet, node->operand[0]) + slot,
                         jet_item(jet, node->operand[1]) + slot, MPFR_RNDN);
    else if (node->op == OP_BRANCH)
        take_branch(jet, out, node, slot);
}

static void evaluate_all(const Jet *jet, mpfr_srcptr t, size_t slot)
{
    for (Expr i = 0; i < jet->list->count; i++) {
        Rule rule = jet->list->items[i].rule;
        if (rule == RULE_TIME)
            mpfr_set(jet_item(jet, i) + slot, t, MPFR_RNDN);
        else if (rule != RULE_CONSTANT)
            evaluate(jet, i, slot);
    }
}

static void set_constant(Jet *jet, Expr item, mpfr_srcptr parameters)
{
    const ExprNode *node = &jet->list->items[item].node;
    mpfr_ptr value = jet_item(jet, item);
    if (node->op == OP_NUMBER) {
        mpq_t exact;
        mpq_init(exact);
        mpq_set_str(exact, node->number, 10);
        mpfr_set_q(value, exact, MPFR_RNDN);
        mpq_clear(exact);
    } else if (node->op == OP_PI) {
        mpfr_const_pi(value, MPFR_RNDN);
    } else if (node->op == OP_PARAMETER) {
        mpfr_set(value, parameters + node->index, MPFR_RNDN);
    } else {
        evaluate(jet, item, 0);
    }
    mpfr_set(jet_probed(jet, value), value, MPFR_RNDN);
    jet->sides[item] = (signed char)mpfr_sgn(value);
}

void jet_init(Jet *jet, const Recurrences *list, mpfr_srcptr parameters, int bits)
{
    *jet = (Jet){.list = list, .bits = bits, .dim = list->root_count, .order = jet_order(bits)};
    mpfr_prec_t precision = jet_precision(bits);
    jet->states = mp_array_new(jet->dim * series_size(jet), precision);
    jet->items = mp_array_new(list->count * series_size(jet), precision);
    jet->sides = allocate(list->count, sizeof *jet->sides);
    mpfr_init2(jet->scratch, precision);
    for (Expr i = 0; i < list->count; i++) {
        if (list->items[i].rule == RULE_CONSTANT)
            set_constant(jet, i, parameters);
        if (list->items[i].rule == RULE_TIME)
            mpfr_set_ui(jet_item(jet, i) + 1, 1, MPFR_RNDN);
    }
}

void jet_free(Jet *jet)
{
    mp_array_free(jet->states, jet->dim * series_size(jet));
    mp_array_free(jet->items, jet->list->count * series_size(jet));
    free(jet->sides);
    mpfr_clear(jet->scratch);
}

static bool is_constant(const Jet *jet, Expr item)
{
    return jet->list->items[item].rule == RULE_CONSTANT;
}

/* Coefficient k > 0 of an item. */
static void extend(Jet *jet, Expr item, size_t k, int limbs)
{
    const Recurrence *recurrence = &jet->list->items[item];
    mpfr_ptr u = jet_item(jet, item), sum = jet->scratch;
    mpfr_srcptr a = jet_item(jet, recurrence->a);
    mpfr_srcptr b = recurrence->b == EXPR_NONE ? a : jet_item(jet, recurrence->b);
    switch (recurrence->rule) {
    case RULE_MUL:
        if (is_constant(jet, recurrence->a))
            mpfr_mul(u + k, a, b + k, MPFR_RNDN);
        else if (is_constant(jet, recurrence->b))
            mpfr_mul(u + k, a + k, b, MPFR_RNDN);
        else
            convolve(u + k, a, b, k + 1, limbs);
        break;
    case RULE_DIV:
        convolve(sum, b + 1, u, is_constant(jet, recurrence->b) ? 0 : k, limbs);
        mpfr_sub(sum, a + k, sum, MPFR_RNDN);
        mpfr_div(u + k, sum, b, MPFR_RNDN);
        break;
    case RULE_SQRT:
        convolve(sum, u + 1, u + 1, k - 1, limbs);
        mpfr_sub(sum, a + k, sum, MPFR_RNDN);
        mpfr_div(sum, sum, u, MPFR_RNDN);
        mpfr_div_2ui(u + k, sum, 1, MPFR_RNDN);
        break;
    case RULE_RATE:
        mpfr_mul_ui(u + k, a + k, k, MPFR_RNDN);
        break;
    case RULE_INTEGRAL:
        mpfr_div_ui(u + k, a + k, k, MPFR_RNDN);
        break;
    case RULE_CHAIN:
        convolve(sum, a + 1, b, k, limbs);
        mpfr_div_ui(u + k, sum, k, MPFR_RNDN);
        break;
    default: /* Linear: every coefficient is found as the first is. */
        evaluate(jet, item, k);
    }
}

void jet_expand(Jet *jet, mpfr_srcptr t)
{
    const Recurrences *list = jet->list;
    evaluate_all(jet, t, 0);
    for (size_t k = 1; k <= jet->order; k++) {
        for (size_t i = 0; i < jet->dim; i++)
            mpfr_div_ui(jet_state(jet, i) + k, jet_item(jet, list->roots[i]) + k - 1, k, MPFR_RNDN);
        int limbs = limbs_for_term(jet, k);
        for (Expr i = 0; i < list->count; i++)
            if (list->items[i].rule > RULE_STATE)
                extend(jet, i, k, limbs);
    }
}

static void horner(mpfr_ptr out, mpfr_srcptr series, size_t degree, mpfr_srcptr x)
{
    mpfr_set(out, series + degree, MPFR_RNDN);
    for (size_t k = degree; k-- > 0;) {
        mpfr_mul(out, out, x, MPFR_RNDN);
        mpfr_add(out, out, series + k, MPFR_RNDN);
    }
}

void jet_value(const Jet *jet, mpfr_ptr out, mpfr_srcptr series, mpfr_srcptr elapsed)
{
    horner(out, series, jet->order, elapsed);
}

void jet_slope(const Jet *jet, mpfr_ptr out, size_t state, mpfr_srcptr elapsed)
{
    horner(out, jet_item(jet, jet->list->roots[state]), jet->order - 1, elapsed);
}

void jet_probe(Jet *jet, mpfr_srcptr t, mpfr_srcptr elapsed)
{
    for (size_t i = 0; i < jet->dim; i++)
        jet_value(jet, jet_probed(jet, jet_state(jet, i)), jet_state(jet, i), elapsed);
    mpfr_add(jet->scratch, t, elapsed, MPFR_RNDN);
    evaluate_all(jet, jet->scratch, jet->order + 1);
}

void jet_record(const Jet *jet, Curve *curve, Wide start, double length)
{
    /* Exponents are kept apart, since a coefficient alone may be out of a double's range. */
    int length_exponent;
    double length_fraction = frexp(length, &length_exponent), power = 1;
    double *terms = curve_add(curve, start, length);
    for (size_t k = 0; k < JET_CURVE_TERMS; k++) {
        for (size_t i = 0; i < jet->dim; i++) {
            long exponent;
            double fraction = mpfr_get_d_2exp(&exponent, jet_state(jet, i) + k, MPFR_RNDN);
            terms[k * jet->dim + i] =
                scalbln(fraction * power, exponent + (long)k * length_exponent);
        }
        power *= length_fraction;
    }
}
