/* What a kernel watches, to notice that a step may have passed over a pole. */
#ifndef BACKEND_SOURCE_GUARDS_H
#define BACKEND_SOURCE_GUARDS_H

#include "backend/source/emit.h"
#include "model/system.h"

/* A guard is a vector that is 0 where the system may be singular: (x) for 1/x^2 or log(abs(x)),
 * (cos(x)) for tan(x), and (x, y) for 1/(x^2 + y^2). A step that passes through 0 turns it round.
 */
typedef struct {
    Expr *components; /* of one guard after another */
    size_t *starts;   /* guard g has those from starts[g] up to starts[g + 1] */
    size_t count;
} Guards;

/* Adds to the system's graph. The caller frees the result. */
Guards guards_of(System *system);
void guards_free(Guards *guards);

#endif
