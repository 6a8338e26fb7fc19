/* Sums of products of powers of atoms, with exact coefficients: the form in which like terms meet.
 * An atom is any node that is not expanded further, such as x, sin(x) or (l + x). */
#ifndef EXPR_POLYNOMIAL_H
#define EXPR_POLYNOMIAL_H

#include "expr/graph.h"

enum { TERM_FACTOR_LIMIT = 15, TERM_POWER_LIMIT = 1000 };

typedef struct {
    Expr atom;
    int power; /* may be negative, never 0 */
} Factor;

typedef struct {
    Expr coefficient;
    int count;
    Factor factors[TERM_FACTOR_LIMIT]; /* by ascending atom */
} Term;

/* Start from {0}. It is "collected" if its terms are sorted, distinct and not 0. */
typedef struct {
    Term *terms;
    size_t count;
} Polynomial;

int term_power(const Term *term, Expr atom);
/* These multiply by atom^power and by other^power, leaving the coefficient alone. False, with
 * the term spoilt, if it would pass the limits. */
bool term_multiply(Term *term, Expr atom, int power);
bool term_multiply_by(Term *term, const Term *other, int power);
/* Leaves only the factors that `other` has too, each at the power nearer 0. */
void term_keep_shared(Term *term, const Term *other);
/* Orders terms by their factors alone. For qsort and bsearch. */
int term_compare(const void *a, const void *b);
bool term_is_negative(const ExprGraph *graph, const Term *term);

void polynomial_append(Polynomial *sum, const Term *term);
void polynomial_collect(ExprGraph *graph, Polynomial *sum);
void polynomial_scale(ExprGraph *graph, Polynomial *sum, Expr factor);
Polynomial polynomial_copy(Polynomial sum);
/* The term of a collected polynomial that has these factors, or NULL. */
Term *polynomial_find(Polynomial sum, const Term *like);
/* Collected. False, with nothing to free, if a term would pass the limits. */
bool polynomial_multiply(ExprGraph *graph, Polynomial *out, Polynomial a, Polynomial b);
/* Divides a collected polynomial by what all its terms share, and gives that. */
Term polynomial_take_content(ExprGraph *graph, Polynomial *sum);
void polynomial_free(Polynomial *sum);

#endif
