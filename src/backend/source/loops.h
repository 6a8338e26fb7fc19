/* A long function as loops. A compiler's time grows faster than a function's length, so statements
 * that differ only in their subscripts become one loop, and the rest are cut into short functions.
 * Only the order of the statements changes, and so no bit of a result.
 *
 * A statement is C in which each number that may differ from one to the next has a mark:
 *
 *   #7   of something given
 *   $7   of a result, which keeps its number
 *   @7   of a value on the way, as w[@7]. These are numbered afresh
 *
 * The first statement that names a result or a value sets it, and later ones only read it. */
#ifndef BACKEND_SOURCE_LOOPS_H
#define BACKEND_SOURCE_LOOPS_H

#include "base/text.h"

typedef struct Statements Statements;

/* The results below `given` are set already. */
Statements *statements_new(size_t given);
void statements_add(Statements *list, const char *marked);
void statements_free(Statements *list);

/* Adds a statement to `out` as plain C, if it has no @. */
void write_unmarked(Text *out, const char *marked);

/* The function that the statements belong to. */
typedef struct {
    const char *name;
    const char *parameters, *arguments; /* as they stand between brackets */
    const char *type;                   /* of w[] */
} CSignature;

/* What the loops ask of the compiler, and of the stack. */
typedef struct {
    size_t operations, values;
} CodeSize;

/* Adds the function's own statements to `body`, and to `before` the tables and the functions that
 * those need. */
CodeSize write_loops(Text *before, Text *body, Statements *list, const CSignature *signature);

#endif
