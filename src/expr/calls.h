/* Calls of the functions that a system names. */
#ifndef EXPR_CALLS_H
#define EXPR_CALLS_H

#include "expr/parser.h"

/* Reads the arguments that follow `at`, and gives the function's value for them. */
Expr parse_named_call(Parser *parser, Token at, const Binding *binding, ParseRule expression);

/* Reads an own function's body, with these values for its arguments. */
Expr parse_body(Parser *parser, Source body, const Expr *arguments, ParseRule expression);

#endif
