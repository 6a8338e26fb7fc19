/* Choosing and arranging expressions so that a kernel computes them quickly. A kernel computes
 * constants once, outside its loop, and the sine and cosine of an angle together. */
#ifndef EXPR_SPEED_H
#define EXPR_SPEED_H

#include "expr/graph.h"

/* Rough CPU cycles to compute all the roots: the longest chain, plus a share of all the work. */
double expr_cost(const ExprGraph *graph, const Expr *roots, size_t count);

/* Overwrites `chosen` with `candidate`, which has the same values, if that costs less. */
void expr_keep_cheaper(const ExprGraph *graph, Expr *chosen, const Expr *candidate, size_t count);

/* a*b, with a constant joined to the other's constant factor if it has one. */
Expr expr_fast_product(ExprGraph *graph, Expr a, Expr b);

/* Writes sines and cosines of a +- b through those of a and b, if that leaves fewer angles. */
void expr_share_angles(ExprGraph *graph, Expr *roots, size_t count);

#endif
