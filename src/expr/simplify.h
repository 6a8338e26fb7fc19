/* Algebraic simplification. It regroups operations, so it is for derived expressions only. */
#ifndef EXPR_SIMPLIFY_H
#define EXPR_SIMPLIFY_H

#include "expr/graph.h"

typedef enum {
    FORM_EXPANDED, /* a plain sum of products: the form to go on calculating with */
    FORM_READABLE, /* like terms grouped, and common factors taken out */
    FORM_FAST, /* factored for a kernel: constants grouped, reciprocals shared, late values last */
} Form;

/* Multiplies out the sums that hold a sine, a cosine or a state i with expand[i], collects like
 * terms, and applies sin^2 + cos^2 = 1 and the angle-sum identities. Other sums, such as a length
 * (l + x), stay whole, as do branches' conditions. Whatever would take too much work is left as it
 * is. `expand` may be NULL, and `out` may be `roots`. */
void expr_simplify(ExprGraph *graph, const Expr *roots, size_t count, const bool *expand, Form form,
                   Expr *out);

#endif
