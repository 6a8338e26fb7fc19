/* The rules of the expression language, which also read the formulas in the table of operations. */
#ifndef EXPR_GRAMMAR_H
#define EXPR_GRAMMAR_H

#include "expr/parser.h"

Expr grammar_expression(Parser *parser);
/* `x, y` or `(x, y)`. */
void grammar_point(Parser *parser, Expr out[2]);

/* A formula from the table of operations. */
Expr expr_formula(ExprGraph *graph, const char *text, const Expr operands[3]);
/* A function of as many operands as it takes. */
Expr expr_call(ExprGraph *graph, const Operation *function, const Expr operands[3]);
/* The change in op(u, v) as u and v change by du and dv, from its row's formula. */
Expr expr_differential(ExprGraph *graph, Op op, Expr u, Expr v, Expr du, Expr dv);

#endif
