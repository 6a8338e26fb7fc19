/* How a function uses each node of its tape: where the value comes from, and which operations are
 * done together. All that decides a result's bits is settled here, before any layout is. */
#ifndef BACKEND_SOURCE_USAGE_H
#define BACKEND_SOURCE_USAGE_H

#include "backend/source/emit.h"

typedef enum { COMPUTED, FROM_CONSTANTS, FROM_PLACED } Origin;

typedef struct {
    size_t users;
    Origin origin;
    bool uses_velocity;
    bool fused;        /* a product that is written inside its one user's multiply-add */
    bool by_inverse;   /* a division by a constant, written as a product */
    bool compared;     /* with a threshold: computed as typed, so that it can meet it exactly */
    Expr sine, cosine; /* of this node, where they are computed; otherwise EXPR_NONE */
    bool output;
} Usage;

/* One for each node, which the caller frees. *operations is the length of the function. */
Usage *usage_of(const Emitter *emitter, const Tape *tape, size_t *operations);

/* Whether the function sets this output. */
bool output_is_written(const Emitter *emitter, const Tape *tape, size_t output);

#endif
