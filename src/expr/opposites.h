/* Sharing between expressions that differ only in sign, as the two sides of a pair's force do. */
#ifndef EXPR_OPPOSITES_H
#define EXPR_OPPOSITES_H

#include "expr/graph.h"

/* Where the roots have both a - b and b - a, writes the second as -(a - b), and carries that sign
 * outwards. So (a - b)^2 and (b - a)^2 become one node, as do the two sines. Rounding is symmetric,
 * so no value changes, but for the sign of a zero. */
void expr_share_opposites(ExprGraph *graph, Expr *roots, size_t count);

#endif
