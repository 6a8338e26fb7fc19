/* The symplectic Euler method where the system is not separable: both groups move by their rates at
 * the old positions and the new momenta (Hairer, Lubich and Wanner, Geometric Numerical
 * Integration, VI.3). On a separable system it runs through euler_cromer.h. */
#include "steppers/moves.h"

#define STEPPER_MEMORY
struct Memory {
    real force[PAIRS]; /* the latest: a guess for the next solve */
};

INLINE void step(RunState *run, scalar t, scalar h, real y[DIM])
{
    Placed placed;
    real speed[PAIRS];
    if (run->fresh)
        *run->memory = (struct Memory){0};
    place(run, t, y, &placed);
    move_implicitly(run, KICK, &placed, t, h, y, run->memory->force);
    move_explicitly(run, DRIFT, &placed, h, y, speed);
}
