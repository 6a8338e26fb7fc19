/* Filippov's rates. With f the rates below every stuck surface, and D_j what they gain above
 * surface j, the motion follows f + sum w_j D_j, for the weights w that keep each stuck function
 * g_i at 0:
 *
 *     sum A_ij w_j = dg_i/dt along f,    where A_ij = -grad g_i . D_j.
 *
 * It stays stuck while each weight lies between 0 and 1. */
#ifndef MODEL_SLIDING_FIELD_H
#define MODEL_SLIDING_FIELD_H

#include "model/sliding/surfaces.h"

typedef struct {
    Expr function, weight;
    Expr rate;     /* of the function, along the motion */
    Expr pull;     /* A_ii */
    Expr size;     /* the sum of the squares of what each state adds to the function */
    bool may_jump; /* the function has switches of its own */
} SurfaceField;

typedef struct {
    SurfaceField *surfaces;
    Expr *rhs;
    /* A step of Newton's method onto the stuck surfaces: what each state becomes. */
    Expr *settled;
    bool drifts; /* a method's steps can leave some surface, so it needs that step */
    /* A count that is above 0 if the stuck surfaces allow no single motion: their weights are not
     * unique, or their signs multiply each other. */
    Expr doubts;
} SlidingField;

/* A stuck surface is not `above`. `zero` is a parameter that stays 0, and `noise` the share of a
 * number that may be rounding. Adds to the system's graph. */
SlidingField field_new(const System *system, const Surfaces *surfaces, SurfaceSides sides,
                       Expr zero, Expr noise);
void field_free(SlidingField *field);

#endif
