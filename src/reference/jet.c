#include "reference/jet.h"

#include <math.h>
#include <string.h>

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

mpfr_ptr jet_probed(const Jet *jet, mpfr_ptr series)
{
    return series + jet->order + 1;
}

static void take_branch(const Jet *jet, mpfr_ptr out, const ExprNode *node, size_t slot)
{
    mpfr_srcptr above = jet_item(jet, node->operand[1]) + slot;
    mpfr_srcptr below = jet_item(jet, node->operand[2]) + slot;
    int side = op_side(node->op, jet->sides[node->operand[0]]);
    if (side != 0) {
        mpfr_set(out, side > 0 ? above : below, MPFR_RNDN);
    } else {
        mpfr_add(out, above, below, MPFR_RNDN);
        mpfr_div_2ui(out, out, 1, MPFR_RNDN);
    }
}

bool jet_vanishes_with_its_base(const Jet *jet, Expr item)
{
    const Recurrence *recurrence = &jet->list->items[item];
    return recurrence->rule == RULE_SQRT ||
           (recurrence->rule == RULE_POWER && jet->sides[recurrence->b] > 0);
}

static bool is_at_rest(const Jet *jet, Expr item)
{
    return jet_vanishes_with_its_base(jet, item) && jet->resting[jet->list->items[item].a];
}

void jet_level_at(const Jet *jet, mpfr_ptr out, Expr staircase, mpfr_srcptr argument)
{
    node_apply_mpfr(out, &jet->list->items[staircase].node, argument, argument);
}

static void hold_level(const Jet *jet, Expr item)
{
    mpfr_ptr level = jet_item(jet, item);
    if (!mpfr_number_p(level))
        jet_level_at(jet, level, item, jet_item(jet, jet->list->items[item].a));
    mpfr_set(jet_probed(jet, level), level, MPFR_RNDN);
    jet->sides[item] = (signed char)mpfr_sgn(level);
}

/* The value of an item that has operands, from theirs in the same slot. */
static void evaluate(const Jet *jet, Expr item, size_t slot)
{
    const ExprNode *node = &jet->list->items[item].node;
    mpfr_ptr out = jet_item(jet, item) + slot;
    int arity = op_arity(node->op);
    if (op_is_branch(node->op))
        take_branch(jet, out, node, slot);
    else if (op_is_staircase(node->op) && node_varies(node))
        hold_level(jet, item);
    else if (is_at_rest(jet, item))
        mpfr_set_zero(out, 1);
    else if (arity > 0)
        node_apply_mpfr(out, node, jet_item(jet, node->operand[0]) + slot,
                        jet_item(jet, node->operand[arity > 1]) + slot);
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
    if (node->op == OP_NUMBER || node->op == OP_PI)
        literal_to_mpfr(value, node);
    else if (node->op == OP_PARAMETER)
        mpfr_set(value, parameters + node->index, MPFR_RNDN);
    else
        evaluate(jet, item, 0);
    mpfr_set(jet_probed(jet, value), value, MPFR_RNDN);
    jet->sides[item] = (signed char)mpfr_sgn(value);
}

void jet_set_parameters(Jet *jet, mpfr_srcptr parameters)
{
    for (Expr i = 0; i < jet->list->count; i++)
        if (jet->list->items[i].rule == RULE_CONSTANT)
            set_constant(jet, i, parameters);
}

static void keep_rate(Jet *jet, Expr item)
{
    if (!jet->rates[item])
        jet->rates[item] = mp_array_new(series_size(jet), jet_precision(jet->bits));
}

/* Whether an item's later terms follow from its operands'. */
static bool is_derived(Rule rule)
{
    return rule != RULE_STATE && rule != RULE_TIME && rule != RULE_CONSTANT && rule != RULE_LEVEL;
}

void jet_init(Jet *jet, const Recurrences *list, mpfr_srcptr parameters, int bits)
{
    *jet = (Jet){.list = list,
                 .bits = bits,
                 .dim = list->root_count,
                 .order = jet_order(bits),
                 .log_horizon = INFINITY};
    jet->log_largest = allocate(list->count, sizeof *jet->log_largest);
    mpfr_prec_t precision = jet_precision(bits);
    jet->states = mp_array_new(jet->dim * series_size(jet), precision);
    jet->items = mp_array_new(list->count * series_size(jet), precision);
    jet->series = allocate(list->count, sizeof(mpfr_ptr));
    for (Expr i = 0; i < list->count; i++)
        jet->series[i] = list->items[i].rule == RULE_STATE
                             ? jet_state(jet, list->items[i].node.index)
                             : jet->items + i * series_size(jet);
    jet->rates = allocate(list->count, sizeof(mpfr_ptr));
    jet->sides = allocate(list->count, sizeof *jet->sides);
    jet->resting = allocate(list->count, sizeof *jet->resting);
    jet->live = allocate(list->count, sizeof *jet->live);
    jet->watched = allocate(list->trigger_count, sizeof *jet->watched);
    mpfr_init2(jet->scratch, precision);
    jet_set_parameters(jet, parameters);
    for (size_t s = 0; s < list->staircase_count; s++)
        mpfr_set_nan(jet_item(jet, list->staircases[s]));
    for (Expr i = 0; i < list->count; i++) {
        if (list->items[i].rule == RULE_TIME)
            mpfr_set_ui(jet_item(jet, i) + 1, 1, MPFR_RNDN);
        if (list->items[i].rule == RULE_POWER || list->items[i].slope[0] != EXPR_NONE)
            keep_rate(jet, list->items[i].a);
        if (list->items[i].slope[1] != EXPR_NONE)
            keep_rate(jet, list->items[i].b);
    }
    for (Expr i = 0; i < list->count; i++)
        if (is_derived(list->items[i].rule) || jet->rates[i])
            *APPEND(jet->worked, jet->worked_count) = i;
}

void jet_free(Jet *jet)
{
    mp_array_free(jet->states, jet->dim * series_size(jet));
    mp_array_free(jet->items, jet->list->count * series_size(jet));
    for (size_t i = 0; i < jet->list->count; i++)
        mp_array_free(jet->rates[i], series_size(jet));
    free(jet->rates);
    free(jet->series);
    free(jet->worked);
    free(jet->sides);
    free(jet->resting);
    free(jet->live);
    free(jet->watched);
    free(jet->log_largest);
    mpfr_clear(jet->scratch);
}

static bool is_constant(const Jet *jet, Expr item)
{
    return jet->list->items[item].rule == RULE_CONSTANT;
}

static void extend_chain(Jet *jet, const Recurrence *recurrence, mpfr_ptr out, size_t k, int limbs)
{
    mpfr_set_zero(out, 1);
    for (int i = 0; i < 2; i++)
        if (recurrence->slope[i] != EXPR_NONE) {
            convolve(jet->scratch, jet->rates[recurrence->node.operand[i]] + 1,
                     jet_item(jet, recurrence->slope[i]), k, limbs);
            mpfr_add(out, out, jet->scratch, MPFR_RNDN);
        }
    mpfr_div_ui(out, out, k, MPFR_RNDN);
}

/* u = a^p has (a u)' = (p + 1) a' u. */
static void extend_power(Jet *jet, const Recurrence *recurrence, mpfr_ptr u, size_t k, int limbs)
{
    mpfr_srcptr a = jet_item(jet, recurrence->a), p = jet_item(jet, recurrence->b);
    mpfr_ptr sum = jet->scratch;
    convolve(sum, jet->rates[recurrence->a] + 1, u, k, limbs);
    mpfr_fma(sum, sum, p, sum, MPFR_RNDN);
    mpfr_div_ui(u + k, sum, k, MPFR_RNDN);
    convolve(sum, a + 1, u, k, limbs);
    mpfr_sub(sum, u + k, sum, MPFR_RNDN);
    mpfr_div(u + k, sum, a, MPFR_RNDN);
}

/* Coefficient k > 0 of an item that is derived. */
static void extend(Jet *jet, Expr item, size_t k, int limbs)
{
    const Recurrence *recurrence = &jet->list->items[item];
    mpfr_ptr u = jet_item(jet, item), sum = jet->scratch;
    if (is_at_rest(jet, item)) {
        mpfr_set_zero(u + k, 1);
        return;
    }
    mpfr_srcptr a = jet_item(jet, recurrence->a);
    mpfr_srcptr b = recurrence->b == EXPR_NONE ? a : jet_item(jet, recurrence->b);
    switch (recurrence->rule) {
    case RULE_ADD:
        mpfr_add(u + k, a + k, b + k, MPFR_RNDN);
        break;
    case RULE_SUB:
        mpfr_sub(u + k, a + k, b + k, MPFR_RNDN);
        break;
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
    case RULE_POWER:
        extend_power(jet, recurrence, u, k, limbs);
        break;
    case RULE_CHAIN:
        extend_chain(jet, recurrence, u + k, k, limbs);
        break;
    default: /* Linear: every coefficient is found as the first is. */
        evaluate(jet, item, k);
    }
}

/* Marks an item as live, and gives whether that is news. */
static bool wake(Jet *jet, Expr item)
{
    bool is_news = item != EXPR_NONE && !jet->live[item];
    if (is_news)
        jet->live[item] = true;
    return is_news;
}

static void find_live(Jet *jet)
{
    const Recurrences *list = jet->list;
    memset(jet->live, 0, list->count * sizeof *jet->live);
    for (size_t i = 0; i < jet->dim; i++)
        wake(jet, list->roots[i]);
    for (size_t i = 0; i < list->trigger_count; i++)
        jet->live[list->triggers[i]] |= jet->watched[i];
    for (bool more = true; more;) {
        tape_mark_live(&list->tape, jet->sides, jet->live);
        more = false;
        for (Expr i = 0; i < list->count; i++)
            for (int k = 0; k < 2 && jet->live[i]; k++)
                more |= wake(jet, list->items[i].slope[k]);
    }
    for (size_t s = list->branch_count; s < list->switch_count; s++)
        jet->live[list->switches[s]] = jet->live[list->staircases[(s - list->branch_count) / 2]];
}

/* Whether term k of every series that is needed is lost beside an earlier one. */
static bool is_negligible(Jet *jet, size_t k)
{
    bool negligible = true;
    for (Expr i = 0; i < jet->list->count; i++) {
        mpfr_srcptr term = jet_item(jet, i) + k;
        double log_term =
            mpfr_regular_p(term) ? (double)mpfr_get_exp(term) + k * jet->log_horizon : -INFINITY;
        jet->log_largest[i] = k ? fmax(jet->log_largest[i], log_term) : log_term;
        negligible &= !jet->live[i] || (mpfr_number_p(term) &&
                                        log_term <= jet->log_largest[i] - jet->bits - SLACK_BITS);
    }
    return negligible;
}

static void drop_terms_after(Jet *jet, size_t degree)
{
    for (Expr i = 0; i < jet->list->count; i++)
        for (size_t k = degree + 1; k <= jet->degree; k++)
            mpfr_set_zero(jet_item(jet, i) + k, 1);
    jet->degree = degree;
}

void jet_expand(Jet *jet, mpfr_srcptr t)
{
    const Recurrences *list = jet->list;
    evaluate_all(jet, t, 0);
    find_live(jet);
    /* A few terms in a row may be 0 by chance. The step's verification catches more than that. */
    enum { QUIET_TERMS = 3 };
    bool may_end_early = isfinite(jet->log_horizon);
    if (may_end_early)
        is_negligible(jet, 0);
    size_t k = 1;
    for (size_t quiet = 0; k <= jet->order && quiet < QUIET_TERMS; k++) {
        for (size_t i = 0; i < jet->dim; i++)
            mpfr_div_ui(jet_state(jet, i) + k, jet_item(jet, list->roots[i]) + k - 1, k, MPFR_RNDN);
        int limbs = limbs_for_term(jet, k);
        for (size_t w = 0; w < jet->worked_count; w++) {
            Expr i = jet->worked[w];
            if (is_derived(list->items[i].rule))
                extend(jet, i, k, limbs);
            if (jet->rates[i])
                mpfr_mul_ui(jet->rates[i] + k, jet_item(jet, i) + k, k, MPFR_RNDN);
        }
        quiet = may_end_early && is_negligible(jet, k) ? quiet + 1 : 0;
    }
    drop_terms_after(jet, k - 1);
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
    horner(out, series, jet->degree, elapsed);
}

void jet_slope(const Jet *jet, mpfr_ptr out, size_t state, mpfr_srcptr elapsed)
{
    horner(out, jet_item(jet, jet->list->roots[state]), jet->degree - 1, elapsed);
}

void jet_probe(Jet *jet, mpfr_srcptr t, mpfr_srcptr elapsed)
{
    for (size_t i = 0; i < jet->dim; i++)
        jet_value(jet, jet_probed(jet, jet_state(jet, i)), jet_state(jet, i), elapsed);
    mpfr_add(jet->scratch, t, elapsed, MPFR_RNDN);
    evaluate_all(jet, jet->scratch, jet->order + 1);
}

void jet_record(const Jet *jet, DenseOutput *dense, Wide start, double length)
{
    /* Exponents are kept apart, since a coefficient alone may be out of a double's range. */
    int length_exponent;
    double length_fraction = frexp(length, &length_exponent), power = 1;
    double *terms = dense_add(dense, start, length);
    for (size_t k = 0; k < JET_DENSE_TERMS; k++) {
        for (size_t i = 0; i < jet->dim; i++) {
            long exponent;
            double fraction = mpfr_get_d_2exp(&exponent, jet_state(jet, i) + k, MPFR_RNDN);
            terms[k * jet->dim + i] =
                scalbln(fraction * power, exponent + (long)k * length_exponent);
        }
        power *= length_fraction;
    }
}
