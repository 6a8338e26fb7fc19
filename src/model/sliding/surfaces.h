/* The switches along which a motion may slide: those across which their own rate of change jumps.
 * That of sign(v) is one in v' = -sign(v); those of abs(v), and of sign(x) in x'' = -sign(x), are
 * not. */
#ifndef MODEL_SLIDING_SURFACES_H
#define MODEL_SLIDING_SURFACES_H

#include "model/system.h"

enum { SURFACE_LIMIT = 40 };

/* A branch's condition that is a constant times a surface's function, as -v and 2*v are of v. */
typedef struct {
    Expr condition;
    size_t surface;
    Expr orientation; /* in the parameters: it has the sign of that constant */
} Spelling;

typedef struct {
    ExprGraph *graph;
    Expr *functions; /* each is 0 on its surface, and positive above it */
    size_t count;
    Spelling *spellings;
    size_t spelling_count;
} Surfaces;

/* Whether any branch jumps where a state passes its switch. If none does, there are no surfaces.
 * Only reads the graph. */
bool may_have_surfaces(const System *system);

/* Adds to the system's graph. It looks no further once it has passed the limit. */
Surfaces surfaces_find(const System *system);
void surfaces_free(Surfaces *surfaces);

/* By surface, expressions in the parameters that are 1 or 0. */
typedef struct {
    const Expr *above; /* or EXPR_NONE, to leave its branches as they are */
    const Expr *stuck;
} SurfaceSides;

/* The roots with each branch on the side that is given, wherever the state is. `out` may be
 * `roots`.
 */
void surfaces_hold(const Surfaces *surfaces, SurfaceSides sides, const Expr *roots, size_t count,
                   Expr *out);

/* `yes` where `flag` is positive. The other may be undefined there. */
static inline Expr expr_if(ExprGraph *graph, Expr flag, Expr yes, Expr no)
{
    return expr_apply(graph, OP_IF_ABOVE, (Expr[]){flag, yes, no});
}

#endif
