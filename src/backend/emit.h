/* Expressions written as C functions. No name of the user's appears in them. Each is
 *
 *     void NAME(const C *constants, const scalar *sides, T t, const T *y, const T *placed, T *out)
 */
#ifndef BACKEND_EMIT_H
#define BACKEND_EMIT_H

#include "base/text.h"
#include "base/wide.h"
#include "expr/tape.h"

typedef struct {
    Expr *items;
    size_t count;
} ExprList;

/* The index of `expr`, or -1. */
int expr_list_find(const ExprList *list, Expr expr);
/* The index of `expr`, which is added if it is new. */
size_t expr_list_add(ExprList *list, Expr expr);

/* One of kernel/real.h's types, and the macro that names its functions. */
typedef struct {
    const char *name, *math;
} CType;

extern const CType real_type, stage_type, measure_type;

typedef struct {
    ExprGraph *graph;
    const CType *type;
    const CType *constant_type;
    /* What uses neither time nor state is read from constants[], and listed here. If NULL, it is
     * computed in place, with the parameters in y[]. */
    ExprList *constants;
    /* If not NULL, what uses no state flagged in `velocity` is read from placed[], and listed here.
     */
    ExprList *placed;
    const bool *velocity;
    /* Branches on these switches follow sides[]. May be NULL. */
    const ExprList *held;
    bool sparse;     /* outputs that are 0 are not written */
    bool outline;    /* never inlined */
    size_t *largest; /* raised to the function's number of operations */
} Emitter;

void emit_tape(Text *out, const Emitter *emitter, const char *name, const Tape *tape);
void emit_function(Text *out, const Emitter *emitter, const char *name, const Expr *roots,
                   size_t count);

/* A constant expression of the kernel's precision. */
void emit_number(Text *out, Wide value);

/* Whether a node changes along a run. */
bool node_varies(const ExprNode *node);

#endif
