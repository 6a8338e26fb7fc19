/* What the names in an expression mean. */
#ifndef EXPR_SCOPE_H
#define EXPR_SCOPE_H

#include "expr/constant.h"
#include "expr/graph.h"
#include "expr/lexer.h"

/* A line of input. `key` is only shown in messages, and may be NULL. */
typedef struct {
    const char *key, *text;
    Place place;
} Source;

/* A function that a system names. A call is replaced by its meaning, so the graph never has one. */
typedef struct {
    size_t arity;
    /* An own function. Here the key names the arguments, as in "ramp(z)". */
    Source body;
    /* Or else a table, which builds an OP_TABLE from data that it borrows. */
    Expr (*build)(ExprGraph *graph, const void *data, const Expr *arguments);
    const void *data;
} NamedFunction;

typedef struct {
    long first, last;
} IndexRange;

typedef enum { BOUND_VALUE, BOUND_FUNCTION, BOUND_INDEX } BindingKind;

/* A value whose `expr` is EXPR_NONE cannot be used, nor can a function that has neither a body nor
 * `build`: `refusal` says why, or is NULL if the fault lies in its own text and has been reported
 * there. A function's or an index's `expr` is always EXPR_NONE. */
typedef struct {
    const char *name, *refusal; /* borrowed */
    Expr expr;
    BindingKind kind;
    size_t waiting; /* not 0 while its own text has yet to be read; the number is the caller's */
    NamedFunction function;
    IndexRange range;
    const char *primed; /* borrowed: the name that NAME' stands for, or NULL to differentiate */
} Binding;

/* What a prime or d() was applied to, and where. */
typedef struct {
    Expr expr;
    Place place;
} Differentiated;

/* What the parses of one system have in common. Start from {0}. */
typedef struct {
    size_t expanded;  /* tokens, against EXPANSION_LIMIT */
    Place last_fault; /* so that a line which is read for each element is blamed only once */
    /* The `waiting` numbers of the names that a parse met. It then failed without a message, and
     * can be tried again once they are ready. The caller empties and frees this. */
    size_t *awaited;
    size_t awaited_count;
    /* Whether these jump is known only once the parameters are. The caller frees the array. */
    Differentiated *differentiated;
    size_t differentiated_count;
    bool keeps_differentiated;
} ParseLog;

/* Set the first six fields and leave the rest 0. Borrows the graph, the rates and the log. */
typedef struct {
    ExprGraph *graph;
    bool has_time;
    UnitKind unit_kind;
    /* For d() and primes: each state's derivative, or EXPR_NONE where it is not known.
     * NULL forbids them. */
    const Expr *rates;
    ParseLog *log;      /* may be NULL if no name is waiting */
    const char *advice; /* for an unknown name; NULL for the usual */
    Binding *bindings;  /* sorted by name */
    size_t count;
    char **names; /* those that the scope owns */
    size_t name_count;
} Scope;

/* The name must be new to the scope. */
void scope_bind(Scope *scope, Binding binding);
/* A copy of the name that lasts as long as the scope. */
const char *scope_keep_name(Scope *scope, Token name);
/* For a scope that serves as a set of names. False if it has this one already. */
bool scope_add_name(Scope *scope, Token name);
/* NULL for an unknown name. Valid until the next scope_bind. */
Binding *scope_find(const Scope *scope, Token name);
Binding *scope_find_text(const Scope *scope, const char *name);
void scope_free(Scope *scope);

#endif
