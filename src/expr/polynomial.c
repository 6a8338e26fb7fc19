#include "expr/polynomial.h"

#include <string.h>

#include "base/memory.h"

int term_power(const Term *term, Expr atom)
{
    for (int i = 0; i < term->count; i++)
        if (term->factors[i].atom == atom)
            return term->factors[i].power;
    return 0;
}

bool term_multiply(Term *term, Expr atom, int power)
{
    int at = 0;
    while (at < term->count && term->factors[at].atom < atom)
        at++;
    Factor *factor = term->factors + at;
    if (at == term->count || factor->atom != atom) {
        if (term->count == TERM_FACTOR_LIMIT)
            return false;
        memmove(factor + 1, factor, (size_t)(term->count++ - at) * sizeof *factor);
        *factor = (Factor){atom, 0};
    }
    power = factor->power += power;
    if (power == 0)
        memmove(factor, factor + 1, (size_t)(--term->count - at) * sizeof *factor);
    return abs(power) <= TERM_POWER_LIMIT;
}

bool term_multiply_by(Term *term, const Term *other, int power)
{
    for (int i = 0; i < other->count; i++)
        if (!term_multiply(term, other->factors[i].atom, other->factors[i].power * power))
            return false;
    return true;
}

void term_keep_shared(Term *term, const Term *other)
{
    int kept = 0;
    for (int i = 0; i < term->count; i++) {
        Factor factor = term->factors[i];
        int power = term_power(other, factor.atom);
        if (power * factor.power > 0)
            term->factors[kept++] =
                (Factor){factor.atom, abs(power) < abs(factor.power) ? power : factor.power};
    }
    term->count = kept;
}

int term_compare(const void *a, const void *b)
{
    const Term *first = a, *second = b;
    for (int i = 0; i < first->count && i < second->count; i++) {
        Factor x = first->factors[i], y = second->factors[i];
        if (x.atom != y.atom)
            return x.atom < y.atom ? -1 : 1;
        if (x.power != y.power)
            return y.power - x.power;
    }
    return first->count - second->count;
}

bool term_is_negative(const ExprGraph *graph, const Term *term)
{
    mpq_srcptr coefficient = expr_as_rational(graph, term->coefficient);
    return coefficient && mpq_sgn(coefficient) < 0;
}

void polynomial_append(Polynomial *sum, const Term *term)
{
    *APPEND(sum->terms, sum->count) = *term;
}

void polynomial_collect(ExprGraph *graph, Polynomial *sum)
{
    if (sum->count > 1)
        qsort(sum->terms, sum->count, sizeof *sum->terms, term_compare);
    size_t kept = 0;
    for (size_t i = 0; i < sum->count;) {
        Term term = sum->terms[i++];
        for (; i < sum->count && term_compare(&term, &sum->terms[i]) == 0; i++)
            term.coefficient = expr_add(graph, term.coefficient, sum->terms[i].coefficient);
        if (!expr_is_zero(graph, term.coefficient))
            sum->terms[kept++] = term;
    }
    sum->count = kept;
}

void polynomial_scale(ExprGraph *graph, Polynomial *sum, Expr factor)
{
    for (size_t i = 0; i < sum->count; i++)
        sum->terms[i].coefficient = expr_mul(graph, factor, sum->terms[i].coefficient);
}

Polynomial polynomial_copy(Polynomial sum)
{
    Polynomial copy = {0};
    for (size_t i = 0; i < sum.count; i++)
        polynomial_append(&copy, &sum.terms[i]);
    return copy;
}

Term *polynomial_find(Polynomial sum, const Term *like)
{
    return sum.count ? bsearch(like, sum.terms, sum.count, sizeof *like, term_compare) : NULL;
}

bool polynomial_multiply(ExprGraph *graph, Polynomial *out, Polynomial a, Polynomial b)
{
    *out = (Polynomial){0};
    for (size_t i = 0; i < a.count; i++)
        for (size_t j = 0; j < b.count; j++) {
            Term term = a.terms[i];
            if (!term_multiply_by(&term, &b.terms[j], 1)) {
                polynomial_free(out);
                return false;
            }
            term.coefficient = expr_mul(graph, term.coefficient, b.terms[j].coefficient);
            polynomial_append(out, &term);
        }
    polynomial_collect(graph, out);
    return true;
}

/* The size of the smallest coefficient, if the others are small multiples of it; else 1. */
static Expr shared_number(ExprGraph *graph, Polynomial sum)
{
    enum { LARGEST_MULTIPLE = 8 };
    Expr one = expr_integer(graph, 1), smallest = EXPR_NONE;
    for (size_t i = 0; i < sum.count; i++) {
        Expr size = sum.terms[i].coefficient;
        if (!expr_as_rational(graph, size))
            return one;
        size = term_is_negative(graph, &sum.terms[i]) ? expr_neg(graph, size) : size;
        if (i == 0 || mpq_cmp(expr_as_rational(graph, size), expr_as_rational(graph, smallest)) < 0)
            smallest = size;
    }
    for (size_t i = 0; i < sum.count; i++) {
        mpq_srcptr multiple =
            expr_as_rational(graph, expr_div(graph, sum.terms[i].coefficient, smallest));
        if (!multiple || mpz_cmp_ui(mpq_denref(multiple), 1) != 0 ||
            mpz_cmpabs_ui(mpq_numref(multiple), LARGEST_MULTIPLE) > 0)
            return one;
    }
    return smallest;
}

Term polynomial_take_content(ExprGraph *graph, Polynomial *sum)
{
    if (sum->count == 0)
        return (Term){.coefficient = expr_integer(graph, 1)};
    Term content = sum->terms[0];
    for (size_t i = 1; i < sum->count; i++)
        term_keep_shared(&content, &sum->terms[i]);
    content.coefficient = shared_number(graph, *sum);
    for (size_t i = 0; i < sum->count; i++) {
        term_multiply_by(&sum->terms[i], &content, -1);
        sum->terms[i].coefficient = expr_div(graph, sum->terms[i].coefficient, content.coefficient);
    }
    polynomial_collect(graph, sum);
    return content;
}

void polynomial_free(Polynomial *sum)
{
    free(sum->terms);
    *sum = (Polynomial){0};
}
