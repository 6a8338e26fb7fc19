/* The functions that an expression can call. */
#ifndef EXPR_FUNCTIONS_H
#define EXPR_FUNCTIONS_H

#include "expr/graph.h"
#include "expr/lexer.h"

typedef struct {
    const char *name;
    int arity;
    bool takes_more; /* min(a, b, c) is min(min(a, b), c) */
    Op op;
    Expr (*build)(ExprGraph *graph, Expr a, Expr b); /* for those that are an OP_BRANCH */
} Function;

extern const Function expr_functions[];
extern const size_t expr_function_count;

/* NULL if there is none. */
const Function *function_named(Token name);
/* `b` is not read if the arity is 1. */
Expr function_call(ExprGraph *graph, const Function *function, Expr a, Expr b);

bool token_is_pi(Token name);
/* What a name means in every expression, such as "the time"; NULL if it is free for a symbol. */
const char *reserved_meaning(Token name);

#endif
