/* Compositions of the generalised Verlet step, for a system that is not separable (Hairer, Lubich
 * and Wanner, Geometric Numerical Integration, VI.3). It is implicit, symmetric and of order 2,
 * and in positions and momenta it is symplectic as well. On a separable system the same methods
 * run through splitting.h. */
#include "steppers/moves.h"

#define STEPPER_MEMORY
struct Memory {
    Placed placed;
    real force[PAIRS], speed[PAIRS]; /* the latest ones: guesses for the next solve */
};

INLINE void step(RunState *run, scalar t, scalar h, real y[DIM])
{
    struct Memory *memory = run->memory;
    Placed *placed = &memory->placed;
    if (run->fresh) {
        *memory = (struct Memory){.placed.t = t};
        place(run, t, y, placed);
    }
    for (int s = 0; s < STAGES; s++) {
        scalar half = substeps[s] * h / 2, start = t + substep_times[s] * h;
        if (DRIFT_FIRST) {
            move_implicitly(run, DRIFT, placed, start + half, half, y, memory->speed);
            move_explicitly(run, KICK, placed, half, y, memory->force);
            move_implicitly(run, KICK, placed, start + half, half, y, memory->force);
            move_explicitly(run, DRIFT, placed, half, y, memory->speed);
        } else {
            move_implicitly(run, KICK, placed, start, half, y, memory->force);
            move_explicitly(run, DRIFT, placed, half, y, memory->speed);
            move_implicitly(run, DRIFT, placed, start + 2 * half, half, y, memory->speed);
            move_explicitly(run, KICK, placed, half, y, memory->force);
        }
    }
}
