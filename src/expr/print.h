/* Expressions as text for people. */
#ifndef EXPR_PRINT_H
#define EXPR_PRINT_H

#include "base/text.h"
#include "expr/graph.h"

typedef struct {
    Markup markup;
    const char *const *parameter_names, *const *state_names; /* as they are to appear */
    const char *part_prefix;                                 /* "w" calls the parts w1, w2, ... */
    char *(*table_name)(const char *name); /* as it is to appear, to be freed; may be NULL */
} PrintStyle;

/* Long subexpressions that are used more than once are named, so that the text cannot explode.
 * In MathML so is whatever would make a fraction, a bracket or the like wider than a page. */
typedef struct {
    char **texts; /* one for each root */
    size_t count;
    char **part_names, **part_texts; /* each part uses only those before it */
    size_t part_count;
} Printed;

Printed expr_print(const ExprGraph *graph, const Expr *roots, size_t count,
                   const PrintStyle *style);
void printed_free(Printed *printed);

/* Appends `form`, with these in place of @0 and @1. */
void form_fill(Text *out, const char *form, const char *first, const char *second);

#endif
