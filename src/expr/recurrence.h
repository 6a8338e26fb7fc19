/* A system's rates, lowered to the few operations whose Taylor series have a recurrence. Both the
 * `taylor` method and the reference follow this list. */
#ifndef EXPR_RECURRENCE_H
#define EXPR_RECURRENCE_H

#include "expr/tape.h"

/* Every Expr here is the index of an item. */
typedef struct {
    ExprNode node; /* gives term 0 */
    Rule rule;
    Expr a, b; /* the first two operands */
    /* RULE_CHAIN: the derivatives by a and b, or EXPR_NONE for a constant or absent operand. They
     * may come later in the list, since term n needs theirs only up to n - 1. */
    Expr slope[2];
} Recurrence;

typedef struct {
    Tape tape;         /* of the states, their rates, the triggers, the switches and the slopes */
    Recurrence *items; /* one for each node of the tape */
    size_t count;
    const Expr *roots; /* the rates */
    size_t root_count;
    const Expr *triggers; /* further expressions whose series are wanted */
    size_t trigger_count;
    /* As in switches.h, and only from recurrences_new. */
    const Expr *switches, *staircases;
    size_t switch_count, branch_count, staircase_count;
    Expr *saturating; /* the distinct arguments of functions that have OPERATION_SATURATES */
    size_t saturating_count;
    size_t convolutions;  /* in each term: a measure of the work */
    ExprGraph *own_graph; /* may be NULL */
} Recurrences;

/* For any values of the parameters. Adds nodes to the graph, which must outlive the result. */
Recurrences recurrences_in_graph(ExprGraph *graph, const Expr *rates, size_t dim);

/* For these values alone, which tell the exponents that are whole: those powers become products.
 * A parameter that may change is given as NaN. The tape's roots are `dim` rates and then the
 * triggers. Works in a graph of its own, so threads may call it together. */
Recurrences recurrences_new(const Tape *tape, size_t dim, const double *parameters);

void recurrences_free(Recurrences *list);

#endif
