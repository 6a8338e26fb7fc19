/* The nodes that some expressions need, in the order to compute them. */
#ifndef EXPR_TAPE_H
#define EXPR_TAPE_H

#include <mpfr.h>

#include "expr/graph.h"

/* Powers up to this become products; beyond it pow() is as quick and more accurate. */
enum { LARGEST_UNROLLED_POWER = 32 };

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

/* The number 1, for the tapes that need it where the graph has none. */
extern const ExprNode tape_one;

/* Only reads the graph, so threads may call it together. */
Tape tape_new(const ExprGraph *graph, const Expr *roots, size_t root_count);
void tape_free(Tape *tape);
/* Gives the node's place. */
Expr tape_add(Tape *tape, ExprNode node, Expr origin);
/* Gives `tape` the nodes of `rewritten`, which has no roots. Its node i is that one's moved[i]. */
void tape_replace(Tape *tape, Tape rewritten, const Expr *moved);
/* Whether node i is plainly one: a long sum is not looked into. */
bool tape_is_sum_of_squares(const Tape *tape, Expr i);

/* Fills out[root_count]. `work` holds tape->count values. */
void tape_evaluate(const Tape *tape, double t, const double *state, const double *parameters,
                   double *work, double *out);

/* The same at the precision of out[0]. Arrays are of initialised numbers; unused ones may be NULL.
 */
void tape_evaluate_mpfr(const Tape *tape, mpfr_srcptr t, mpfr_srcptr state, mpfr_srcptr parameters,
                        mpfr_ptr out);

/* The value of any node that has operands but a branch, from the first two of them. */
void node_apply_mpfr(mpfr_ptr out, const ExprNode *node, mpfr_srcptr a, mpfr_srcptr b);

/* Adds to the nodes that are marked in `live` all those that they need, which leaves out the side
 * of a condition that is not taken. signs[i] is the sign that node i has as a condition. */
void tape_mark_live(const Tape *tape, const signed char *signs, bool *live);

/* The value of an OP_NUMBER, OP_PI or OP_DATA. */
void literal_to_mpfr(mpfr_ptr out, const ExprNode *node);

#endif
