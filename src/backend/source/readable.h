/* What makes a system's functions readable in exported code: the user's names, and comments. The
 * arithmetic is a kernel's. */
#ifndef BACKEND_SOURCE_READABLE_H
#define BACKEND_SOURCE_READABLE_H

#include "backend/source/emit.h"
#include "model/system.h"

/* Names for variables. None is a word of a generated function's own: constants, sides, t, state,
 * parameters, placed, out, c_N or w_N. */
struct CNames {
    const System *system;
    char **symbols; /* the parameters, then the states */
    char **stepped; /* the states as the stepper has them */
    bool single;    /* it is in float */
};

/* A function while it is being written. Start with the first two members. */
typedef struct {
    const Emitter *emitter;
    const char *function;
    Text declarations;
    size_t part_count;
    ExprList constants; /* that have been declared */
} Readable;

/* These add a name to `out`, and declare it. */
void readable_symbol(Text *out, Readable *readable, const ExprNode *leaf);
void readable_constant(Text *out, Readable *readable, Expr constant, size_t slot);
/* A name for a value on the way. The caller frees it. */
char *readable_part(Readable *readable);
/* Adds a comment that says what out[index] is, if that is known. */
void readable_output(Text *out, const Readable *readable, size_t index);
/* Writes all that comes before the function's own statements, and releases `readable`. */
void readable_begin(Text *out, Readable *readable);

/* The shortest literal of type float, or double, that is the nearest to `value`. */
NumberText c_literal(double value, bool single);

#endif
