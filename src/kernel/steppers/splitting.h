/* A splitting method for q' = f(t, p), p' = g(t, q): drifts, which move q, alternate with kicks,
 * which change p. Each group carries a clock, which the other's rates read. The system is then
 * separable with its time too, so the method keeps its order. With REUSE_LAST the step begins and
 * ends with a kick, and the last one's force serves the next step. */
#include "steppers/groups.h"

#define STEPPER_MEMORY
struct Memory {
    real forces[KICKED_COUNT];
};

INLINE void drift_and_kick(RunState *run, int s, scalar t, scalar h, real y[DIM])
{
    real *forces = run->memory->forces;
    if (drifts[s] != 0)
        drift(run, t + drift_times[s] * h, drifts[s] * h, y);
    if (kicks[s] == 0)
        return;
    if (s > 0 || !REUSE_LAST || run->fresh)
        find_forces(run, t + kick_times[s] * h, y, forces);
    kick(run, kicks[s] * h, forces, y);
}

INLINE void step(RunState *run, scalar t, scalar h, real y[DIM])
{
    UNROLLED_FOR(int s = 0; s < STAGES; s++)
        drift_and_kick(run, s, t, h, y);
}

#if IN_TURNS
#define STEP_PARTS STAGES
#define step_part(run, part, t, h, y, k) drift_and_kick(run, part, t, h, y)
#endif
