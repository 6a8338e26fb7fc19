/* Solves M x = f by an LDL' factorisation that is built out of graph nodes. */
#ifndef MODEL_MASS_MATRIX_H
#define MODEL_MASS_MATRIX_H

#include "expr/graph.h"

typedef struct {
    ExprGraph *graph;
    size_t n;
    const Expr *entries; /* symmetric, by rows, in FORM_EXPANDED */
    const bool *expand;  /* for expr_simplify */
} MassMatrix;

typedef enum { SOLVED, SOLVE_SINGULAR, SOLVE_TOO_LARGE } SolveOutcome;

/* Each array has n entries, and is the caller's. */
typedef struct {
    Expr *x;         /* arranged for speed */
    Expr *pivots;    /* may be NULL */
    Expr *readable;  /* may be NULL; x again, or EXPR_NONE in [0] if it would be unreadable */
    size_t massless; /* for SOLVE_SINGULAR, a row that is left without a pivot */
} MassSolution;

/* `f` is in FORM_EXPANDED. */
SolveOutcome mass_solve(const MassMatrix *matrix, const Expr *f, MassSolution *solution);

/* The nodes that mass_solve is sure to add, without doing its work: about n^3/3 for a large matrix
 * whose entries all vary and differ. 0 where that cannot be told. */
size_t mass_solve_least_nodes(const MassMatrix *matrix, const Expr *f);

/* Any definite symmetric matrix, factorised once and without simplifying, for many solves. */
typedef struct Factorisation Factorisation;

/* `entries` is by rows. The caller frees the result. */
Factorisation *factorise(ExprGraph *graph, size_t n, const Expr *entries);
void factorisation_free(Factorisation *factors);
/* A row that is left without a pivot, so that nothing can be solved; n if there is none. */
size_t factorisation_singular_row(const Factorisation *factors);
/* `x` may be `f`. */
void factorisation_solve(const Factorisation *factors, const Expr *f, Expr *x);

#endif
