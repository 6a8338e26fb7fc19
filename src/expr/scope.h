/* What the names in an expression mean. */
#ifndef EXPR_SCOPE_H
#define EXPR_SCOPE_H

#include "expr/constant.h"
#include "expr/graph.h"
#include "expr/lexer.h"

/* A name whose `expr` is EXPR_NONE cannot be used: `refusal` says why, or is NULL if the fault
 * lies in its own text and has been reported there. */
typedef struct {
    const char *name, *refusal; /* borrowed */
    Expr expr;
    size_t item; /* for the caller, to find what the name stands for */
} Binding;

/* Set the first four fields and leave the rest 0. Borrows the graph and the rates. */
typedef struct {
    ExprGraph *graph;
    bool has_time;
    Quantity quantity;
    /* For d() and primes: each state's derivative, or EXPR_NONE where it is not known.
     * NULL forbids them. */
    const Expr *rates;
    Binding *bindings; /* sorted by name */
    size_t count;
} Scope;

/* The name must be new to the scope. */
void scope_bind(Scope *scope, Binding binding);
/* NULL for an unknown name. Valid until the next scope_bind. */
Binding *scope_find(const Scope *scope, Token name);
Binding *scope_find_text(const Scope *scope, const char *name);
void scope_free(Scope *scope);

#endif
