/* Identities that join two terms of a polynomial. None makes it longer or subtracts near-equals. */
#include "expr/normal_form.h"

/* One sweep over `sum`: a joined term gets the coefficient 0, and its result goes to `joined`. */
typedef struct {
    ExprGraph *graph;
    Polynomial sum, joined;
    TrigonometricTerm make_term;
    void *context;
} JoiningPass;

static bool is_trigonometric(const ExprGraph *graph, Factor factor, int least_power)
{
    Op op = graph_node(graph, factor.atom)->op;
    return (op == OP_SIN || op == OP_COS) && factor.power >= least_power;
}

/* cos(a) for sin(a), and the reverse. */
static Expr cofunction(ExprGraph *graph, Expr atom)
{
    ExprNode node = *graph_node(graph, atom);
    return expr_unary(graph, node.op == OP_SIN ? OP_COS : OP_SIN, node.operand[0]);
}

static Term *find_live(const JoiningPass *sweep, const Term *like)
{
    Term *found = polynomial_find(sweep->sum, like);
    return found && !expr_is_zero(sweep->graph, found->coefficient) ? found : NULL;
}

/* Whichever of two coefficients of one sign is nearer 0; EXPR_NONE if their signs differ. */
static Expr shared_part(const ExprGraph *graph, Expr a, Expr b)
{
    mpq_srcptr x = expr_as_rational(graph, a), y = expr_as_rational(graph, b);
    if (!x || !y || mpq_sgn(x) != mpq_sgn(y))
        return EXPR_NONE;
    return (mpq_cmp(x, y) < 0) == (mpq_sgn(x) > 0) ? a : b;
}

/* R sin^2 + R cos^2 = R, and R - R sin^2 = R cos^2, for the square of `atom` in `term`. */
static void join_squares(JoiningPass *sweep, Term *term, Expr atom)
{
    ExprGraph *graph = sweep->graph;
    Term rest = *term;
    term_multiply(&rest, atom, -2);
    Term mirror = rest;
    if (!term_multiply(&mirror, cofunction(graph, atom), 2))
        return;
    Term *other = find_live(sweep, &mirror), *plain = find_live(sweep, &rest);
    Expr shared = other ? shared_part(graph, term->coefficient, other->coefficient) : EXPR_NONE;
    if (shared != EXPR_NONE) {
        rest.coefficient = shared;
        polynomial_append(&sweep->joined, &rest);
        term->coefficient = expr_sub(graph, term->coefficient, shared);
        other->coefficient = expr_sub(graph, other->coefficient, shared);
    } else if (plain && plain->coefficient == expr_neg(graph, term->coefficient)) {
        mirror.coefficient = plain->coefficient;
        polynomial_append(&sweep->joined, &mirror);
        term->coefficient = plain->coefficient = expr_integer(graph, 0);
    }
}

/* cos a cos b +- sin a sin b = cos(a -+ b), and sin a cos b +- cos a sin b = sin(a +- b), where
 * `term` has the atom `first` of a and the cosine `second` of b. */
static void join_angles(JoiningPass *sweep, Term *term, Expr first, Expr second)
{
    ExprGraph *graph = sweep->graph;
    Op op = graph_node(graph, first)->op;
    Expr a = graph_node(graph, first)->operand[0], b = graph_node(graph, second)->operand[0];
    Term rest = *term;
    term_multiply(&rest, first, -1);
    term_multiply(&rest, second, -1);
    Term mirror = rest;
    if (a == b || !term_multiply(&mirror, cofunction(graph, first), 1) ||
        !term_multiply(&mirror, cofunction(graph, second), 1))
        return;
    Term *other = find_live(sweep, &mirror);
    bool same_sign = other && other->coefficient == term->coefficient;
    if (!other || (!same_sign && other->coefficient != expr_neg(graph, term->coefficient)))
        return;
    Expr angle = expr_binary(graph, same_sign == (op == OP_SIN) ? OP_ADD : OP_SUB, a, b);
    Term combined = sweep->make_term(sweep->context, op, angle);
    if (!term_multiply_by(&rest, &combined, 1))
        return;
    rest.coefficient = expr_mul(graph, rest.coefficient, combined.coefficient);
    polynomial_append(&sweep->joined, &rest);
    term->coefficient = other->coefficient = expr_integer(graph, 0);
}

static void try_squares(JoiningPass *sweep, Term *term)
{
    for (int i = 0; i < term->count && !expr_is_zero(sweep->graph, term->coefficient); i++)
        if (is_trigonometric(sweep->graph, term->factors[i], 2))
            join_squares(sweep, term, term->factors[i].atom);
}

static void try_angles(JoiningPass *sweep, Term *term)
{
    const ExprGraph *graph = sweep->graph;
    for (int i = 0; i < term->count; i++)
        for (int j = 0; j < term->count && !expr_is_zero(graph, term->coefficient); j++) {
            Factor first = term->factors[i], second = term->factors[j];
            if (i != j && is_trigonometric(graph, first, 1) && is_trigonometric(graph, second, 1) &&
                graph_node(graph, second.atom)->op == OP_COS)
                join_angles(sweep, term, first.atom, second.atom);
        }
}

/* Whether anything was joined. */
static bool sweep_with(JoiningPass *sweep, void (*try_term)(JoiningPass *, Term *))
{
    for (size_t i = 0; i < sweep->sum.count; i++)
        try_term(sweep, &sweep->sum.terms[i]);
    if (sweep->joined.count == 0)
        return false;
    for (size_t i = 0; i < sweep->joined.count; i++)
        polynomial_append(&sweep->sum, &sweep->joined.terms[i]);
    polynomial_free(&sweep->joined);
    polynomial_collect(sweep->graph, &sweep->sum);
    return true;
}

void polynomial_reduce(ExprGraph *graph, Polynomial *sum, TrigonometricTerm make_term,
                       void *context)
{
    enum { SWEEP_LIMIT = 64 };
    JoiningPass sweep = {graph, *sum, {0}, make_term, context};
    for (int i = 0; i < SWEEP_LIMIT && sweep.sum.count > 1; i++)
        if (!sweep_with(&sweep, try_squares) && !(make_term && sweep_with(&sweep, try_angles)))
            break;
    *sum = sweep.sum;
}
