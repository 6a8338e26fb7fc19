/* From a polynomial back to an expression, in one of the three forms. */
#include "expr/normal_form.h"

#include "base/memory.h"
#include "expr/speed.h"

/* A sign kept apart, so that it can become a subtraction and not cost an operation. */
typedef struct {
    Expr size;
    bool negative;
} Signed;

/* A term whose coefficient may be any constant expression. */
typedef struct {
    Term term;
    bool negative;
} TermGroup;

static Signed add_signed(ExprGraph *graph, Signed a, Signed b)
{
    if (a.size == EXPR_NONE)
        return b;
    if (a.negative == b.negative)
        return (Signed){expr_add(graph, a.size, b.size), a.negative};
    return (Signed){a.negative ? expr_sub(graph, b.size, a.size) : expr_sub(graph, a.size, b.size),
                    false};
}

static Expr power_of(ExprGraph *graph, Expr atom, int power)
{
    ExprNode node = *graph_node(graph, atom);
    if (node.op == OP_SQRT && abs(power) > 1)
        return expr_binary(graph, OP_POW, node.operand[0],
                           expr_div(graph, expr_integer(graph, power), expr_integer(graph, 2)));
    if (power < 0)
        atom = expr_div(graph, expr_integer(graph, 1), atom);
    return expr_binary(graph, OP_POW, atom, expr_integer(graph, abs(power)));
}

/* Where a factor is written in a product: parameters, then sums, then states, then functions. */
static int writing_rank(const ExprGraph *graph, Expr atom)
{
    Op op = graph_node(graph, atom)->op;
    if (!expr_varies(graph, atom))
        return 0;
    return op == OP_ADD || op == OP_SUB ? 1 : op_arity(op) == 0 ? 2 : 3;
}

/* A fraction such as 1/2 is written around a product; one such as 9.81 stays a factor. */
static void split_coefficient(ExprGraph *graph, Expr coefficient, Expr *above, Expr *below)
{
    enum { LARGEST_DENOMINATOR = 9, LARGEST_NUMERATOR = 9 };
    mpq_srcptr number = expr_as_rational(graph, coefficient);
    ExprNode node = *graph_node(graph, coefficient);
    *above = node.op == OP_DIV ? node.operand[0] : coefficient;
    *below = node.op == OP_DIV ? node.operand[1] : expr_integer(graph, 1);
    if (number && mpz_cmp_ui(mpq_denref(number), LARGEST_DENOMINATOR) <= 0 &&
        mpz_cmpabs_ui(mpq_numref(number), LARGEST_NUMERATOR) <= 0) {
        *above = expr_integer(graph, mpz_get_si(mpq_numref(number)));
        *below = expr_integer(graph, mpz_get_si(mpq_denref(number)));
    }
}

/* The term times `last`, as one numerator over one denominator. */
static Expr written_product(ExprGraph *graph, const Term *term, Expr last)
{
    Expr above, below;
    split_coefficient(graph, term->coefficient, &above, &below);
    for (int rank = 0; rank <= 3; rank++)
        for (int i = 0; i < term->count; i++) {
            Factor factor = term->factors[i];
            Expr *side = factor.power > 0 ? &above : &below;
            if (writing_rank(graph, factor.atom) == rank)
                *side = expr_mul(graph, *side, power_of(graph, factor.atom, abs(factor.power)));
        }
    return expr_div(graph, expr_mul(graph, above, last), below);
}

static TermGroup group_of(ExprGraph *graph, const Term *term)
{
    TermGroup group = {*term, term_is_negative(graph, term)};
    if (group.negative)
        group.term.coefficient = expr_neg(graph, term->coefficient);
    return group;
}

/* The positive terms come first. */
static Signed written_sum(ExprGraph *graph, const TermGroup *groups, size_t count)
{
    Signed sum = {EXPR_NONE, false};
    Expr one = expr_integer(graph, 1);
    for (int negative = 0; negative < 2; negative++)
        for (size_t i = 0; i < count; i++)
            if (groups[i].negative == negative)
                sum = add_signed(graph, sum,
                                 (Signed){written_product(graph, &groups[i].term, one), negative});
    return sum;
}

static Signed expanded_sum(ExprGraph *graph, Polynomial sum)
{
    TermGroup *groups = allocate(sum.count, sizeof *groups);
    for (size_t i = 0; i < sum.count; i++)
        groups[i] = group_of(graph, &sum.terms[i]);
    Signed result = written_sum(graph, groups, sum.count);
    free(groups);
    return result;
}

/* A sum of constants as its content times the rest, such as l^2*(m1 + m2). */
static Signed constant_sum(ExprGraph *graph, Polynomial *sum)
{
    polynomial_collect(graph, sum);
    if (sum->count == 1)
        return expanded_sum(graph, *sum);
    Term content = polynomial_take_content(graph, sum);
    Signed rest = expanded_sum(graph, *sum);
    return (Signed){written_product(graph, &content, rest.size), rest.negative};
}

/* A term's factors that change along a run, and the rest of it. */
typedef struct {
    Term varying, constant;
} SplitTerm;

/* Joins the terms that differ only in their constants. The caller frees the result. */
static TermGroup *group_by_variables(ExprGraph *graph, Polynomial sum, size_t *count)
{
    SplitTerm *parts = allocate(sum.count, sizeof *parts);
    for (size_t i = 0; i < sum.count; i++) {
        parts[i].constant.coefficient = sum.terms[i].coefficient;
        for (int k = 0; k < sum.terms[i].count; k++) {
            Factor factor = sum.terms[i].factors[k];
            Term *part = expr_varies(graph, factor.atom) ? &parts[i].varying : &parts[i].constant;
            part->factors[part->count++] = factor;
        }
    }
    qsort(parts, sum.count, sizeof *parts, term_compare);
    TermGroup *groups = allocate(sum.count, sizeof *groups);
    *count = 0;
    for (size_t i = 0; i < sum.count;) {
        TermGroup *group = &groups[(*count)++];
        group->term = parts[i].varying;
        Polynomial constants = {0};
        for (; i < sum.count && term_compare(&parts[i].varying, &group->term) == 0; i++)
            polynomial_append(&constants, &parts[i].constant);
        Signed coefficient = constant_sum(graph, &constants);
        group->term.coefficient = coefficient.size;
        group->negative = coefficient.negative;
        polynomial_free(&constants);
    }
    free(parts);
    return groups;
}

static Signed grouped_sum(ExprGraph *graph, Polynomial sum, size_t *count)
{
    TermGroup *groups = group_by_variables(graph, sum, count);
    Signed result = written_sum(graph, groups, *count);
    free(groups);
    return result;
}

static Signed readable_sum(ExprGraph *graph, Polynomial sum)
{
    size_t count;
    Signed result = grouped_sum(graph, sum, &count);
    if (count == 1)
        return result;
    Polynomial rest = polynomial_copy(sum);
    Term content = polynomial_take_content(graph, &rest);
    result = grouped_sum(graph, rest, &count);
    polynomial_free(&rest);
    return (Signed){written_product(graph, &content, result.size), result.negative};
}

static int by_latency(const void *a, const void *b, void *graph)
{
    Expr x = ((const Signed *)a)->size, y = ((const Signed *)b)->size;
    uint32_t first = graph_node(graph, x)->latency, second = graph_node(graph, y)->latency;
    return first != second ? (first > second) - (first < second) : (x > y) - (x < y);
}

/* The term times `extra` (which may be EXPR_NONE), the factors that are ready first going first. */
static Expr fast_product(ExprGraph *graph, const Term *term, Expr extra)
{
    Signed factors[TERM_FACTOR_LIMIT + 1];
    size_t count = 0;
    for (int i = 0; i < term->count; i++)
        factors[count++].size = power_of(graph, term->factors[i].atom, term->factors[i].power);
    if (extra != EXPR_NONE)
        factors[count++].size = extra;
    qsort_r(factors, count, sizeof *factors, by_latency, graph);
    Expr product = term->coefficient;
    for (size_t i = 0; i < count; i++)
        product = expr_mul(graph, product, factors[i].size);
    return product;
}

static int by_atom_and_sign(const void *a, const void *b)
{
    const Factor *x = a, *y = b;
    return x->atom != y->atom ? (x->atom > y->atom) - (x->atom < y->atom) : x->power - y->power;
}

/* The atom, to the power 1 or -1, that the most groups have; of those, the last to be ready.
 * Its power is 0 if no two groups share one. */
static Factor commonest_factor(const ExprGraph *graph, const TermGroup *groups, size_t count)
{
    Factor *all = allocate(count * TERM_FACTOR_LIMIT, sizeof *all), best = {0};
    size_t total = 0, best_run = 1;
    for (size_t i = 0; i < count; i++)
        for (int k = 0; k < groups[i].term.count; k++) {
            Factor factor = groups[i].term.factors[k];
            all[total++] = (Factor){factor.atom, factor.power > 0 ? 1 : -1};
        }
    qsort(all, total, sizeof *all, by_atom_and_sign);
    for (size_t start = 0, end = 0; start < total; start = end) {
        while (end < total && by_atom_and_sign(&all[start], &all[end]) == 0)
            end++;
        bool later = best.power && graph_node(graph, all[start].atom)->latency >
                                       graph_node(graph, best.atom)->latency;
        if (end - start > best_run || (end - start == best_run && later)) {
            best = all[start];
            best_run = end - start;
        }
    }
    free(all);
    return best;
}

/* Moves the groups that have the factor to the front, and counts them. */
static size_t bring_forward(TermGroup *groups, size_t count, Factor factor)
{
    size_t found = 0;
    for (size_t i = 0; i < count; i++)
        if (term_power(&groups[i].term, factor.atom) * factor.power > 0) {
            TermGroup displaced = groups[found];
            groups[found++] = groups[i];
            groups[i] = displaced;
        }
    return found;
}

/* Divides the groups by all that they share, their coefficient too if it is the same. */
static Term take_shared(ExprGraph *graph, TermGroup *groups, size_t count)
{
    Term shared = groups[0].term;
    for (size_t i = 1; i < count; i++) {
        term_keep_shared(&shared, &groups[i].term);
        if (groups[i].term.coefficient != shared.coefficient)
            shared.coefficient = expr_integer(graph, 1);
    }
    for (size_t i = 0; i < count; i++) {
        term_multiply_by(&groups[i].term, &shared, -1);
        if (groups[i].term.coefficient == shared.coefficient)
            groups[i].term.coefficient = expr_integer(graph, 1);
    }
    return shared;
}

/* A greedy Horner scheme. Reorders and changes the groups. */
static Signed fast_sum(ExprGraph *graph, TermGroup *groups, size_t count, int depth)
{
    /* The search for a factor is repeated for each one found, so its cost is bounded. */
    enum { DEPTH_LIMIT = 32, SEARCH_LIMIT = 256 };
    Term outside = take_shared(graph, groups, count);
    Signed *parts = allocate(count, sizeof *parts);
    size_t part_count = 0, done = 0;
    while (done < count && depth < DEPTH_LIMIT && part_count < SEARCH_LIMIT) {
        Factor factor = commonest_factor(graph, groups + done, count - done);
        if (factor.power == 0)
            break;
        size_t sharing = bring_forward(groups + done, count - done, factor);
        parts[part_count++] = fast_sum(graph, groups + done, sharing, depth + 1);
        done += sharing;
    }
    for (; done < count; done++)
        parts[part_count++] =
            (Signed){fast_product(graph, &groups[done].term, EXPR_NONE), groups[done].negative};
    qsort_r(parts, part_count, sizeof *parts, by_latency, graph);
    Signed sum = {EXPR_NONE, false};
    for (size_t i = 0; i < part_count; i++)
        sum = add_signed(graph, sum, parts[i]);
    free(parts);
    return (Signed){fast_product(graph, &outside, sum.size), sum.negative};
}

Expr polynomial_to_expr(ExprGraph *graph, Polynomial sum, Form form)
{
    if (sum.count == 0)
        return expr_integer(graph, 0);
    if (form != FORM_FAST) {
        Signed result = (form == FORM_EXPANDED ? expanded_sum : readable_sum)(graph, sum);
        return result.negative ? expr_neg(graph, result.size) : result.size;
    }
    size_t count;
    TermGroup *groups = group_by_variables(graph, sum, &count);
    Signed result = fast_sum(graph, groups, count, 0);
    free(groups);
    return result.negative ? expr_fast_product(graph, expr_integer(graph, -1), result.size)
                           : result.size;
}
