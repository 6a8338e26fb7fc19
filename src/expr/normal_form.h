/* The steps of expr_simplify that work on polynomials. */
#ifndef EXPR_NORMAL_FORM_H
#define EXPR_NORMAL_FORM_H

#include "expr/polynomial.h"
#include "expr/simplify.h"

/* Back from a collected polynomial. Equal polynomials give the same node. */
Expr polynomial_to_expr(ExprGraph *graph, Polynomial sum, Form form);

/* The simplified sine or cosine of `angle`, as a single term; a coefficient of 0 if it is none. */
typedef Term (*TrigonometricTerm)(void *context, Op op, Expr angle);

/* Applies the identities that shorten a collected polynomial, and leaves it collected.
 * With a NULL `make_term`, angles are not combined. */
void polynomial_reduce(ExprGraph *graph, Polynomial *sum, TrigonometricTerm make_term,
                       void *context);

#endif
