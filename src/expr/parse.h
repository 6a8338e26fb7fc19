/* Text to expressions. */
#ifndef EXPR_PARSE_H
#define EXPR_PARSE_H

#include "base/text.h"
#include "expr/scope.h"

enum {
    NESTING_LIMIT = 200,
    EXPRESSION_BYTE_LIMIT = 1 << 20,
    DIFFERENTIATED_LIMIT = 50000, /* nodes */
    INDEX_LIMIT = 1000000,        /* on an index's size */
    EXPANSION_LIMIT = 4000000     /* tokens read in sums and own functions, in all */
};

/* On BAD_INPUT *out is EXPR_NONE, and the message shows the line with a caret under the fault. */
Status expr_parse(Expr *out, const Scope *scope, Source source, Error *err);
/* The same for a point, `x, y` or `(x, y)`. */
Status expr_parse_point(Expr out[2], const Scope *scope, Source source, Error *err);
/* The same for a whole number that is known without any parameter's value, such as `2*3 + 1`. */
Status expr_parse_index(long *out, const Scope *scope, Source source, Error *err);
/* Appends the text with each element by its name: "force.x[1 + 2]" gives "force.x[3]". */
Status expr_parse_elements(Text *out, const Scope *scope, Source source, Error *err);
/* Finds the faults of an own function's body that do not depend on its arguments' values. */
Status expr_check_function(const Scope *scope, Source source, Error *err);

#endif
