/* Euler-Cromer: update the velocities from the old state, then move the positions with the new
 * velocities. Order 1, and symplectic where the forces depend on position alone. */

INLINE void step(Run *run, scalar t, scalar h, real y[DIM])
{
    real slope[DIM];
    rhs(run, t, y, slope);
    EACH(i, DOF)
        advance(run, y, VELOCITY(i), h, slope[VELOCITY(i)]);
    EACH(i, DOF)
        advance(run, y, POSITION(i), h, y[VELOCITY(i)]);
}
