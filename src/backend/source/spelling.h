/* The C for the values of a function's nodes, whether it is unrolled or in loops. */
#ifndef BACKEND_SOURCE_SPELLING_H
#define BACKEND_SOURCE_SPELLING_H

#include "backend/source/loops.h"
#include "backend/source/readable.h"
#include "backend/source/usage.h"

/* What a node's users write for it. */
typedef struct {
    char *text;
    Tightness binds;
    size_t operations; /* in that text */
    bool stored;       /* in loops: it has a statement of its own */
    bool spelt_out;    /* in loops: a literal that does not come from the table of numbers */
    size_t output;     /* in loops: 1 more than the first output that it is, or 0 */
} CSpelling;

typedef struct {
    Text *out;
    const Emitter *emitter;
    const char *name;
    const Tape *tape;
    const Usage *usage;
    CSpelling *spelling;
    Readable *readable;     /* NULL in a kernel */
    Statements *statements; /* NULL unless it is written as loops */
    Text *numbers;          /* the loops' table of literals */
    size_t *number_count;
} FunctionWriter;

/* Adds a node's value, in terms of its operands' spellings, and gives how tightly that binds. */
Tightness spell_value(Text *out, const FunctionWriter *writer, Expr i);
/* A node's own spelling, where it needs no brackets. */
const char *spell_argument(const FunctionWriter *writer, Expr i);

/* The angle's usage, if the node is a sine or cosine that is computed with the other; else NULL. */
const Usage *shared_angle(const FunctionWriter *writer, Expr i);
/* Whether the function only has to name the node, and computes nothing for it. */
bool is_named(const FunctionWriter *writer, Expr i);

void spellings_free(CSpelling *spellings, size_t count);

#endif
