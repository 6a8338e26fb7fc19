/* The state of one parse, shared by the grammar and by the wording of its faults. */
#ifndef EXPR_PARSER_H
#define EXPR_PARSER_H

#include "expr/parse.h"

typedef struct {
    const Scope *scope;
    ExprGraph *graph;
    Source source;
    Error *err;
    Token token, previous; /* the next to be read, and the last that was */
    int depth;
    int faults;
    bool stopped; /* by a fault after which the rest cannot be understood */
} Parser;

/* Each reports a fault, and gives a stand-in value so that the grammar needs no checks. */

/* Stops the parse. */
Expr parser_stop(Parser *parser, Token at, const char *format, ...) PRINTF_LIKE(3, 4);
/* Stops at the next token, which should have been `expected`, such as "a value". */
Expr parser_unexpected(Parser *parser, const char *expected);
/* For a name that has no value here. The parse goes on, to find any others. */
Expr parser_bad_name(Parser *parser, Token name);
Expr parser_unknown_function(Parser *parser, Token name);

#endif
