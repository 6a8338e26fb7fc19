/* The names that every expression knows. */
#ifndef EXPR_FUNCTIONS_H
#define EXPR_FUNCTIONS_H

#include "expr/lexer.h"
#include "expr/operation.h"

/* NULL if there is none. */
const Operation *function_named(Token name);

enum { ARGUMENT_LIMIT = 20 };

/* The key of an own function, such as "force(x, v)". Borrows its text. */
typedef struct {
    Token name, arguments[ARGUMENT_LIMIT];
    size_t arity;
} Signature;

/* False unless the key is a name and then, in brackets, 1 to ARGUMENT_LIMIT names. */
bool read_signature(Signature *out, const char *key);

/* Whether it is the np of np.sin, or numpy or math in that place. */
bool is_library_prefix(Token name);

bool token_is_pi(Token name);
/* What a name means in every expression, such as "the time"; NULL if it is free for a symbol. */
const char *reserved_meaning(Token name);

#endif
