/* The nodes that some expressions need, in the order to compute them. */
#ifndef EXPR_TAPE_H
#define EXPR_TAPE_H

#include <mpfr.h>

#include "expr/graph.h"

/* Operands and roots index `nodes`. A power with a small whole or half-whole exponent has become
 * products, a quotient and a square root, so OP_POW is left only for the general case.
 * The graph must outlive the tape. */
typedef struct {
    ExprNode *nodes;
    Expr *origin; /* each node's number in the graph; EXPR_NONE for the parts of a power */
    size_t count;
    Expr *roots;
    size_t root_count;
} Tape;

/* Only reads the graph, so threads may call it together. */
Tape tape_new(const ExprGraph *graph, const Expr *roots, size_t root_count);
void tape_free(Tape *tape);

/* Fills out[root_count]. `work` holds tape->count values. */
void tape_evaluate(const Tape *tape, double t, const double *state, const double *parameters,
                   double *work, double *out);

/* The same at the precision of out[0]. Arrays are of initialised numbers; unused ones may be NULL.
 */
void tape_evaluate_mpfr(const Tape *tape, mpfr_srcptr t, mpfr_srcptr state, mpfr_srcptr parameters,
                        mpfr_ptr out);

#endif
