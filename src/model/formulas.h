/* Named expressions that may use each other, in any order. */
#ifndef MODEL_FORMULAS_H
#define MODEL_FORMULAS_H

#include "expr/parse.h"

typedef struct {
    Source source; /* its key is a name that is new to the scope, or a function's signature */
    UnitKind unit_kind;
    Expr expr; /* the result; EXPR_NONE after a fault, and for a function */
    bool faulty;
    const char *primed; /* as in a Binding */
} Formula;

/* Parses the first `wanted` formulas, each after those that it uses, and binds their names.
 * Reports every fault, circles too. */
Status formulas_bind(Scope *scope, Formula *formulas, size_t count, size_t wanted, Error *err);

#endif
