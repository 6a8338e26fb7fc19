/* The functions whose signs tell when some expressions stop being smooth. A branch has one, its
 * condition. A staircase has two however many thresholds it has: while it is held at one level,
 * they are its argument's distances from the thresholds on either side. */
#ifndef EXPR_SWITCHES_H
#define EXPR_SWITCHES_H

#include "expr/graph.h"

typedef struct {
    /* The branches' conditions, and then each staircase's lower and upper edge. */
    Expr *conditions;
    size_t count, branch_count;
    Expr *staircases;
    size_t staircase_count;
    bool has_comparisons; /* some branch takes one whole side where its condition is 0 */
} Switches;

/* Adds to the graph. A branch whose condition is a staircase follows its level, and is no switch.
 */
Switches switches_new(ExprGraph *graph, const Expr *roots, size_t count);
void switches_free(Switches *switches);

/* A staircase's argument less the start of `level`, and less the start of the next level. On that
 * level the first is not negative, and the second not positive. Each is an OP_SUB. */
void staircase_edges(ExprGraph *graph, Op op, const Expr *operands, Expr level, Expr edges[2]);

/* Fills out[switches->count] with the conditions, each made 0 wherever it lies only in sides that
 * are not taken. There it may be undefined, or cross without end. */
void switches_while_live(ExprGraph *graph, const Switches *switches, const Expr *roots,
                         size_t count, Expr *out);

#endif
