/* Passes over the nodes that some expressions use. None recurses, so depth is no limit. */
#ifndef EXPR_SUBGRAPH_H
#define EXPR_SUBGRAPH_H

#include "expr/graph.h"

/* Which of 64 consecutive nodes are in a subgraph, and how many of its nodes come before them. */
typedef struct {
    uint64_t marks;
    size_t before;
} MarkWord;

/* In ascending order, and so operands first. Release `nodes` with free(). */
typedef struct {
    Expr *nodes;
    size_t count;
    MarkWord *index; /* in the same block as `nodes` */
    size_t word_count;
} Subgraph;

Subgraph subgraph_of(const ExprGraph *graph, const Expr *roots, size_t root_count);
/* Where `expr` is in `nodes`; `count` if it is absent. */
size_t subgraph_index(const Subgraph *subgraph, Expr expr);

/* Gives what a node becomes; `operands` are what its own operands became. */
typedef Expr (*Rewrite)(ExprGraph *graph, Expr expr, const Expr *operands, const void *context);

/* Rewrites every node below the roots once, operands first. `out` may be `roots`. */
void expr_rewrite(ExprGraph *graph, const Expr *roots, size_t count, Rewrite rewrite,
                  const void *context, Expr *out);
/* The rewrite that changes nothing but the operands. */
Expr expr_rebuild(ExprGraph *graph, Expr expr, const Expr *operands);

/* Puts states[i] in place of state i. `out` may be `roots`. */
void expr_substitute(ExprGraph *graph, const Expr *roots, size_t count, const Expr *states,
                     Expr *out);

/* Whether any root uses a state i for which marked[i] is set. */
bool expr_uses_states(const ExprGraph *graph, const Expr *roots, size_t count, const bool *marked);

/* The distinct conditions of the branches below the roots, and the staircases there, if they change
 * along a run. */
Subgraph expr_switches(const ExprGraph *graph, const Expr *roots, size_t count);

#endif
