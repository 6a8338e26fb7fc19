/* From expressions to polynomials, operands first. */
#include "expr/normal_form.h"

#include <math.h>

#include "base/memory.h"
#include "expr/subgraph.h"

/* In terms. Past either, a node becomes an atom as it stands. */
enum { PRODUCT_LIMIT = 20000, WORK_LIMIT = 1000000 };

typedef struct {
    Polynomial sum;
    bool reduced;
    size_t uses_left; /* the last user takes `sum`; the others copy it */
} NodePolynomial;

/* A long chain combines the same few angles in thousands of terms, so results are remembered. */
enum { REMEMBERED_ANGLES = 4093 };

typedef struct {
    Op op;
    Expr angle;
    Term term;
} Combination;

typedef struct {
    ExprGraph *graph;
    const bool *expand;
    Form atom_form; /* of what is inside atoms */
    bool combine_angles;
    size_t *work;
    Combination *remembered; /* by a hash of the angle; NULL until one is combined */
    Subgraph used;
    NodePolynomial *slots;
} Simplifier;

static Polynomial *expand_all(Simplifier *simplifier, const Expr *roots, size_t count);

static Polynomial single(Term term)
{
    Polynomial sum = {0};
    polynomial_append(&sum, &term);
    return sum;
}

static Term atom_term(ExprGraph *graph, Expr atom)
{
    if (expr_as_rational(graph, atom))
        return (Term){.coefficient = atom};
    return (Term){expr_integer(graph, 1), 1, {{atom, 1}}};
}

/* A sum and its negative must give one atom. The older node is chosen, which is the one that the
 * user typed, if either. Sets *flipped if that is the negative. */
static Expr oriented(const Simplifier *simplifier, Polynomial *sum, bool *flipped)
{
    ExprGraph *graph = simplifier->graph;
    Expr minus_one = expr_integer(graph, -1);
    *flipped = sum->count > 0 && term_is_negative(graph, &sum->terms[0]);
    if (*flipped)
        polynomial_scale(graph, sum, minus_one);
    Expr upright = polynomial_to_expr(graph, *sum, simplifier->atom_form);
    bool mixed_signs = false;
    for (size_t i = 0; i < sum->count; i++)
        mixed_signs |= term_is_negative(graph, &sum->terms[i]);
    if (!mixed_signs)
        return upright;
    polynomial_scale(graph, sum, minus_one);
    Expr opposite = polynomial_to_expr(graph, *sum, simplifier->atom_form);
    *flipped ^= opposite < upright;
    return opposite < upright ? opposite : upright;
}

/* Takes `angle`. */
static Term trigonometric_term(const Simplifier *simplifier, Op op, Polynomial angle)
{
    ExprGraph *graph = simplifier->graph;
    bool flipped;
    Term term = atom_term(graph, expr_unary(graph, op, oriented(simplifier, &angle, &flipped)));
    if (flipped && op == OP_SIN)
        term.coefficient = expr_neg(graph, term.coefficient);
    polynomial_free(&angle);
    return term;
}

static Term combined_angle_term(void *context, Op op, Expr angle)
{
    Simplifier *outer = context;
    if (!outer->remembered)
        outer->remembered = allocate(REMEMBERED_ANGLES, sizeof *outer->remembered);
    Combination *known = &outer->remembered[(2 * angle + (op == OP_SIN)) % REMEMBERED_ANGLES];
    if (known->op == op && known->angle == angle)
        return known->term;
    Simplifier inner = *outer;
    inner.combine_angles = false; /* which bounds the recursion */
    Polynomial *expanded = expand_all(&inner, &angle, 1);
    *known = (Combination){op, angle, trigonometric_term(&inner, op, *expanded)};
    free(expanded);
    return known->term;
}

/* The operand as it stands, for the caller to free. */
static Polynomial take(Simplifier *simplifier, Expr expr)
{
    NodePolynomial *slot = &simplifier->slots[subgraph_index(&simplifier->used, expr)];
    Polynomial sum = slot->sum;
    if (--slot->uses_left > 0) {
        *simplifier->work += sum.count;
        return polynomial_copy(sum);
    }
    slot->sum = (Polynomial){0};
    return sum;
}

static Polynomial take_reduced(Simplifier *simplifier, Expr expr)
{
    NodePolynomial *slot = &simplifier->slots[subgraph_index(&simplifier->used, expr)];
    if (!slot->reduced) {
        *simplifier->work += slot->sum.count;
        polynomial_collect(simplifier->graph, &slot->sum);
        polynomial_reduce(simplifier->graph, &slot->sum,
                          simplifier->combine_angles ? combined_angle_term : NULL, simplifier);
        slot->reduced = true;
    }
    return take(simplifier, expr);
}

static Expr take_expr(Simplifier *simplifier, Expr expr)
{
    Polynomial sum = take_reduced(simplifier, expr);
    Expr simplified = polynomial_to_expr(simplifier->graph, sum, simplifier->atom_form);
    polynomial_free(&sum);
    return simplified;
}

/* Whether multiplying it out could let an identity or a cancellation apply. */
static bool worth_expanding(const Simplifier *simplifier, Polynomial sum)
{
    for (size_t i = 0; i < sum.count; i++)
        for (int k = 0; k < sum.terms[i].count; k++) {
            const ExprNode *atom = graph_node(simplifier->graph, sum.terms[i].factors[k].atom);
            if (atom->op == OP_SIN || atom->op == OP_COS ||
                (atom->op == OP_STATE && simplifier->expand && simplifier->expand[atom->index]))
                return true;
        }
    return false;
}

/* Makes a sum one term: its content times an atom. */
static void keep_whole(const Simplifier *simplifier, Polynomial *sum)
{
    ExprGraph *graph = simplifier->graph;
    if (sum->count < 2)
        return;
    Term content = polynomial_take_content(graph, sum);
    bool flipped;
    Expr atom = oriented(simplifier, sum, &flipped);
    if (flipped)
        content.coefficient = expr_neg(graph, content.coefficient);
    if (content.count == TERM_FACTOR_LIMIT) {
        Polynomial common = single(content);
        content = atom_term(graph, polynomial_to_expr(graph, common, simplifier->atom_form));
        polynomial_free(&common);
    }
    term_multiply(&content, atom, 1);
    polynomial_free(sum);
    *sum = single(content);
}

static bool is_number(Polynomial sum)
{
    return sum.count == 0 || (sum.count == 1 && sum.terms[0].count == 0);
}

/* Takes both. */
static bool multiply(Simplifier *simplifier, Polynomial *out, Polynomial a, Polynomial b)
{
    if (!is_number(a) && !is_number(b)) {
        if (!worth_expanding(simplifier, a))
            keep_whole(simplifier, &a);
        if (!worth_expanding(simplifier, b))
            keep_whole(simplifier, &b);
    }
    size_t size = a.count * b.count;
    bool done = size <= PRODUCT_LIMIT && polynomial_multiply(simplifier->graph, out, a, b);
    *simplifier->work += done ? size : 0;
    polynomial_free(&a);
    polynomial_free(&b);
    return done;
}

/* Takes `base`. Only squares are multiplied out: higher powers would cancel badly. */
static bool raise_to(Simplifier *simplifier, Polynomial *out, Polynomial base, int power)
{
    ExprGraph *graph = simplifier->graph;
    if (power == 2)
        return multiply(simplifier, out, polynomial_copy(base), base);
    keep_whole(simplifier, &base);
    Term term = {0};
    bool done = base.count == 1 && term_multiply_by(&term, base.terms, power);
    if (done) {
        term.coefficient =
            expr_binary(graph, OP_POW, base.terms->coefficient, expr_integer(graph, power));
        *out = single(term);
    }
    polynomial_free(&base);
    return done;
}

static bool expand_power(Simplifier *simplifier, Polynomial *out, ExprNode node)
{
    ExprGraph *graph = simplifier->graph;
    Expr exponent = take_expr(simplifier, node.operand[1]);
    mpq_srcptr exact = expr_as_rational(graph, exponent);
    double value = graph_node(graph, exponent)->value;
    bool small = exact && fabs(value) <= TERM_POWER_LIMIT / 2.0;
    if (small && mpz_cmp_ui(mpq_denref(exact), 1) == 0)
        return raise_to(simplifier, out, take_reduced(simplifier, node.operand[0]), (int)value);
    Expr base = take_expr(simplifier, node.operand[0]);
    if (small && mpz_cmp_ui(mpq_denref(exact), 2) == 0)
        return raise_to(simplifier, out, single(atom_term(graph, expr_unary(graph, OP_SQRT, base))),
                        (int)(2 * value));
    *out = single(atom_term(graph, expr_binary(graph, OP_POW, base, exponent)));
    return true;
}

static bool expand_quotient(Simplifier *simplifier, Polynomial *out, ExprNode node)
{
    Polynomial numerator = take_reduced(simplifier, node.operand[0]), reciprocal;
    if (raise_to(simplifier, &reciprocal, take_reduced(simplifier, node.operand[1]), -1))
        return multiply(simplifier, out, numerator, reciprocal);
    polynomial_free(&numerator);
    return false;
}

/* Left uncollected, so that a long sum is sorted once and not at every term. */
static Polynomial expand_sum(Simplifier *simplifier, ExprNode node)
{
    Polynomial sum = node.op == OP_NEG ? (Polynomial){0} : take(simplifier, node.operand[0]);
    Polynomial added = take(simplifier, node.operand[node.op != OP_NEG]);
    if (node.op != OP_ADD)
        polynomial_scale(simplifier->graph, &added, expr_integer(simplifier->graph, -1));
    for (size_t i = 0; i < added.count; i++)
        polynomial_append(&sum, &added.terms[i]);
    *simplifier->work += added.count;
    polynomial_free(&added);
    return sum;
}

static Polynomial expand_function(Simplifier *simplifier, Expr expr, ExprNode node)
{
    if (node.op == OP_SIN || node.op == OP_COS)
        return single(
            trigonometric_term(simplifier, node.op, take_reduced(simplifier, node.operand[0])));
    int kept = op_is_branch(node.op) || op_is_staircase(node.op); /* a switch stays as it is */
    for (int i = kept; i < op_arity(node.op); i++)
        node.operand[i] = take_expr(simplifier, node.operand[i]);
    return single(
        atom_term(simplifier->graph, expr_rebuild(simplifier->graph, expr, node.operand)));
}

/* False if the node is to stay as it is. */
static bool expand_node(Simplifier *simplifier, Polynomial *out, Expr expr)
{
    ExprNode node = *graph_node(simplifier->graph, expr);
    switch (node.op) {
    case OP_MUL: {
        Polynomial first = take_reduced(simplifier, node.operand[0]);
        return multiply(simplifier, out, first, take_reduced(simplifier, node.operand[1]));
    }
    case OP_DIV:
        return expand_quotient(simplifier, out, node);
    case OP_POW:
        return expand_power(simplifier, out, node);
    case OP_ADD:
    case OP_SUB:
    case OP_NEG:
        *out = expand_sum(simplifier, node);
        return true;
    default:
        *out = expand_function(simplifier, expr, node);
        return true;
    }
}

/* A collected, reduced polynomial for each root. The caller frees them and their array. */
static Polynomial *expand_all(Simplifier *simplifier, const Expr *roots, size_t count)
{
    ExprGraph *graph = simplifier->graph;
    Subgraph used = simplifier->used = subgraph_of(graph, roots, count);
    NodePolynomial *slots = simplifier->slots = allocate(used.count, sizeof *slots);
    for (size_t i = 0; i < count; i++)
        slots[subgraph_index(&used, roots[i])].uses_left++;
    for (size_t i = 0; i < used.count; i++) {
        const ExprNode *node = graph_node(graph, used.nodes[i]);
        for (int k = 0; k < op_arity(node->op); k++)
            slots[subgraph_index(&used, node->operand[k])].uses_left++;
    }

    for (size_t i = 0; i < used.count; i++) {
        bool in_budget = *simplifier->work < WORK_LIMIT;
        if (!in_budget || !expand_node(simplifier, &slots[i].sum, used.nodes[i]))
            slots[i].sum = single(atom_term(graph, used.nodes[i]));
    }

    Polynomial *results = allocate(count, sizeof *results);
    for (size_t i = 0; i < count; i++)
        results[i] = take_reduced(simplifier, roots[i]);
    for (size_t i = 0; i < used.count; i++)
        polynomial_free(&slots[i].sum);
    free(slots);
    free(used.nodes);
    return results;
}

void expr_simplify(ExprGraph *graph, const Expr *roots, size_t count, const bool *expand, Form form,
                   Expr *out)
{
    size_t work = 0;
    Simplifier simplifier = {
        .graph = graph,
        .expand = expand,
        .atom_form = form == FORM_FAST ? FORM_FAST : FORM_READABLE,
        .combine_angles = true,
        .work = &work,
    };
    Polynomial *sums = expand_all(&simplifier, roots, count);
    for (size_t i = 0; i < count; i++) {
        out[i] = polynomial_to_expr(graph, sums[i], form);
        polynomial_free(&sums[i]);
    }
    free(sums);
    free(simplifier.remembered);
}
