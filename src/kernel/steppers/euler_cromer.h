/* Euler-Cromer: update the velocities from the old state, then move the positions with the new
 * velocities. Order 1. On a separable system it is the symplectic Euler method. */
#include "steppers/groups.h"

INLINE void step(RunState *run, scalar t, scalar h, real y[DIM])
{
    real forces[KICKED_COUNT];
    find_forces(run, t, y, forces);
    kick(run, h, forces, y);
    drift(run, t, h, y);
}
