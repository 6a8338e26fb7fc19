/* A short list of expressions, without repeats. */
#ifndef EXPR_LIST_H
#define EXPR_LIST_H

#include "expr/graph.h"

typedef struct {
    Expr *items;
    size_t count;
} ExprList;

/* The index of `expr`, or -1. */
int expr_list_find(const ExprList *list, Expr expr);
/* The index of `expr`, which is added if it is new. */
size_t expr_list_add(ExprList *list, Expr expr);

#endif
