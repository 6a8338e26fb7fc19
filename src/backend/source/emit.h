/* Expressions written as C functions. In a kernel, no name of the user's appears in them. Each is
 *
 *     void NAME(const C *constants, const scalar *sides, T t, const T *y, const T *placed, T *out)
 */
#ifndef BACKEND_SOURCE_EMIT_H
#define BACKEND_SOURCE_EMIT_H

#include "base/text.h"
#include "base/wide.h"
#include "expr/list.h"
#include "expr/switches.h"
#include "expr/tape.h"

/* One of kernel/number/real.h's types, and the macro that names its functions. */
typedef struct {
    const char *name, *math;
} CType;

extern const CType real_type, stage_type, measure_type;

typedef struct CNames CNames;

typedef struct {
    ExprGraph *graph;
    const CNames *names; /* for code that people read (readable.h); NULL for a kernel */
    const CType *type;
    const CType *constant_type;
    /* What uses neither time nor state is read from constants[], and listed here. If NULL, it is
     * computed in place, with the parameters in y[]. */
    ExprList *constants;
    /* If not NULL, what uses no state flagged in `velocity` is read from placed[], and listed here.
     */
    ExprList *placed;
    const bool *velocity;
    /* If not NULL, branches follow the sides of these switches in sides[], and staircases the
     * levels that come after those. A side of 0 leaves either free. */
    const Switches *held;
    bool compared;    /* the outputs are compared with thresholds, and so are computed as typed */
    bool reciprocals; /* quotients may share them, as in expr/reciprocals.h */
    bool sparse;      /* outputs that are 0 are not written */
    bool outline;     /* never inlined */
    size_t *most_values; /* raised to the number that a function in loops keeps on the stack */
} Emitter;

/* The place in sides[] of the switch that holds a branch with this condition, or -1. */
int held_side(const Emitter *emitter, Expr condition);

void emit_tape(Text *out, const Emitter *emitter, const char *name, const Tape *tape);
void emit_function(Text *out, const Emitter *emitter, const char *name, const Expr *roots,
                   size_t count);

/* A constant expression of the kernel's precision. */
void emit_number(Text *out, Wide value);

#endif
