/* Comparisons, logic and `if`, written as branches. */
#ifndef EXPR_CONDITION_H
#define EXPR_CONDITION_H

#include "expr/graph.h"

/* Any operation that has OPERATION_LOGICAL. The second operand of `and` and `or`, like a side of
 * `if`, may be undefined wherever the first decides. */
Expr expr_logical(ExprGraph *graph, Op op, const Expr *operands);

#endif
