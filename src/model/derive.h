/* Lagrange's equations, d/dt dL/dv - dL/dq = Q - dR/dv with L = T - U. */
#ifndef MODEL_DERIVE_H
#define MODEL_DERIVE_H

#include "model/system.h"

/* In the system's states, which are the coordinates q and then their velocities v. */
typedef struct {
    Expr kinetic, potential, dissipation; /* T, U and R */
    const Expr *forces;                   /* Q */
    Place place;                          /* of T, for messages */
} Mechanics;

/* Without explicit time, the Jacobi integral v.dL/dv - L; otherwise T + U. */
typedef struct {
    Expr value, rate; /* the rate is its time derivative */
    bool is_sum;      /* it equals T + U */
} DerivedEnergy;

/* Fills the system's right-hand side, T and U, mass matrix and canonical form. BAD_INPUT if the
 * mass matrix is singular everywhere, or the equations are too large. */
Status derive_equations(System *system, DerivedEnergy *energy, const Mechanics *mechanics,
                        Error *err);

#endif
