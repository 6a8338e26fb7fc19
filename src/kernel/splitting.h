/* A splitting method for q'' = f(t, q): drifts, which move the positions and the time, alternate
 * with kicks, which change the velocities. With REUSE_LAST the step begins and ends with a kick,
 * and the last one's force serves the next step. */

#define STEPPER_MEMORY
struct Memory {
    real slope[DIM];
};

INLINE void step(Run *run, scalar t, scalar h, real y[DIM])
{
    real *slope = run->memory->slope;
    UNROLLED_FOR(int s = 0; s < STAGES; s++) {
        if (drifts[s] != 0)
            EACH(i, DOF)
                advance(run, y, POSITION(i), drifts[s] * h, y[VELOCITY(i)]);
        if (kicks[s] == 0)
            continue;
        if (s > 0 || !REUSE_LAST || run->fresh)
            rhs(run, t + kick_times[s] * h, y, slope);
        EACH(i, DOF)
            advance(run, y, VELOCITY(i), kicks[s] * h, slope[VELOCITY(i)]);
    }
}
