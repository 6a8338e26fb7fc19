/* Text to expressions. */
#ifndef EXPR_PARSE_H
#define EXPR_PARSE_H

#include "expr/scope.h"

enum {
    NESTING_LIMIT = 200,
    EXPRESSION_BYTE_LIMIT = 1 << 20,
    DIFFERENTIATED_LIMIT = 50000 /* nodes */
};

/* A line of input. `key` is only shown in messages, and may be NULL. */
typedef struct {
    const char *key, *text;
    Place place;
} Source;

/* On BAD_INPUT *out is EXPR_NONE, and the message shows the line with a caret under the fault. */
Status expr_parse(Expr *out, const Scope *scope, Source source, Error *err);
/* The same for a point, `x, y` or `(x, y)`. */
Status expr_parse_point(Expr out[2], const Scope *scope, Source source, Error *err);

#endif
