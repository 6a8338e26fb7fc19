/* Expressions as a graph in which equal subexpressions are one node. */
#ifndef EXPR_GRAPH_H
#define EXPR_GRAPH_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <gmp.h>

#include "expr/operation.h"

/* A node's number. Operands always have smaller numbers than the node that uses them. */
typedef uint32_t Expr;
#define EXPR_NONE UINT32_MAX

/* What a node's value depends on. */
enum { USES_TIME = 1, USES_STATE = 2, USES_PARAMETER = 4 };

/* The rows of a function that table.h interpolates. */
typedef struct {
    char *name;
    double *x, *y;
    size_t count;
} LookupTable;

typedef struct {
    Op op;
    unsigned uses;
    uint32_t latency; /* rough CPU cycles from the state to this value; 0 for a constant */
    Expr operand[3];
    uint32_t index;     /* OP_STATE, OP_PARAMETER, OP_DATA */
    const char *number; /* OP_NUMBER: its exact value, "-12" or "981/100"; the graph owns it */
    double value;       /* OP_NUMBER, OP_PI, OP_DATA: the nearest double */
    const LookupTable *table; /* an OP_DATA's, and its users'; the graph that made it owns it */
} ExprNode;

/* Whether it uses time or a state, and so changes along a run. */
bool node_varies(const ExprNode *node);

/* Adding nodes is not thread-safe. */
typedef struct ExprGraph ExprGraph;

ExprGraph *graph_new(void);
/* The same nodes, by the same numbers. Only reads `graph`. */
ExprGraph *graph_copy(const ExprGraph *graph);
void graph_free(ExprGraph *graph); /* Accepts NULL. */
/* Valid until the next node is added. */
const ExprNode *graph_node(const ExprGraph *graph, Expr expr);
size_t graph_size(const ExprGraph *graph);
/* Input that takes a graph past this many nodes is refused. */
enum { GRAPH_LIMIT = 1000000 };

/* The node as it is given, unfolded; a + b and b + a are one node, as are a*b and b*a. */
Expr graph_intern(ExprGraph *graph, Op op, Expr a, Expr b, Expr c);
/* The node `a op b` if the graph has it already, else EXPR_NONE. */
Expr graph_find(const ExprGraph *graph, Op op, Expr a, Expr b);

/* The OP_DATA of the table with this name. The first call copies the name and the rows. */
Expr graph_add_table(ExprGraph *graph, const char *name, const double *x, const double *y,
                     size_t count);
/* By their numbers, from 0; NULL past the last. */
const LookupTable *graph_table(const ExprGraph *graph, size_t index);

Expr expr_rational(ExprGraph *graph, mpq_srcptr value);
/* NULL unless the node is an OP_NUMBER. The graph owns the value. */
mpq_srcptr expr_as_rational(const ExprGraph *graph, Expr expr);

/* These fold constants exactly and apply identities such as x*1 = x. */
Expr expr_integer(ExprGraph *graph, long value);
Expr expr_leaf(ExprGraph *graph, Op op, uint32_t index);
/* A leaf of another graph, or of a tape. */
Expr expr_copy_leaf(ExprGraph *graph, const ExprNode *node);
Expr expr_unary(ExprGraph *graph, Op op, Expr a);
Expr expr_binary(ExprGraph *graph, Op op, Expr a, Expr b);
Expr expr_branch(ExprGraph *graph, Expr g, Expr above, Expr below);
/* Whichever of the last three suits the arity of `op`. */
Expr expr_apply(ExprGraph *graph, Op op, const Expr *operands);
bool expr_is_zero(const ExprGraph *graph, Expr expr);
bool expr_equals(const ExprGraph *graph, Expr expr, long value);
bool expr_varies(const ExprGraph *graph, Expr expr);

Expr expr_add(ExprGraph *graph, Expr a, Expr b);
Expr expr_sub(ExprGraph *graph, Expr a, Expr b);
Expr expr_mul(ExprGraph *graph, Expr a, Expr b);
Expr expr_div(ExprGraph *graph, Expr a, Expr b);
Expr expr_neg(ExprGraph *graph, Expr a);

/* The partial derivative by a leaf; branches are differentiated side by side. */
Expr expr_derivative(ExprGraph *graph, Expr expr, Expr leaf);
/* The same for `count` expressions, in one pass over the nodes that they share. */
void expr_derivatives(ExprGraph *graph, const Expr *exprs, size_t count, Expr leaf, Expr *out);
/* The total derivative by time, where state i changes at rates[i]. */
Expr expr_time_derivative(ExprGraph *graph, Expr expr, const Expr *rates);

#endif
