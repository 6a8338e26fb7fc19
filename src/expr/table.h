/* A function that is given by rows of numbers: linear between them, and level beyond the ends. */
#ifndef EXPR_TABLE_H
#define EXPR_TABLE_H

#include "expr/graph.h"

/* So that a row's number is exact in every precision. */
enum { TABLE_ROW_LIMIT = 1 << 23 };

/* The table's value at `argument`, in a few nodes however many rows there are. It has from 1 to
 * TABLE_ROW_LIMIT rows, all finite, and x never falls; at a repeated x it jumps. The graph copies
 * the name and the rows at the first call with that name, and later calls share the copy. */
Expr expr_table(ExprGraph *graph, const char *name, const double *x, const double *y, size_t count,
                Expr argument);

/* The value of a node that reads a table, from those of its first two operands. */
double table_apply(const ExprNode *node, double a, double b);
void table_apply_mpfr(mpfr_ptr out, const ExprNode *node, mpfr_srcptr a, mpfr_srcptr b);

#endif
