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
} Solution;

/* `f` is in FORM_EXPANDED. */
SolveOutcome mass_solve(const MassMatrix *matrix, const Expr *f, Solution *solution);

#endif
