/* Named expressions that may use each other, in any order. */
#ifndef MODEL_FORMULAS_H
#define MODEL_FORMULAS_H

#include "expr/parse.h"

typedef struct {
    Source source; /* its key is the name, which must be new to the scope */
    Quantity quantity;
    Expr expr; /* the result; EXPR_NONE after a fault */
} Formula;

/* Parses the first `wanted` formulas, each after those that it uses, and binds their names.
 * Reports every fault, circles too. */
Status formulas_bind(Scope *scope, Formula *formulas, size_t count, size_t wanted, Error *err);

#endif
