/* RK4, then Newton's method along the gradient of E, back to the starting energy. The gradient has
 * the force in it as well as the velocity, so it does not vanish at a turning point. */

#define step rk4_step
#include "steppers/rk4.h"
#undef step

#define STEPPER_MEMORY
struct Memory {
    bool started;
    real energy;
};

/* What model_level gives: E, the summed sizes of its terms, and its gradient. */
enum { LEVEL_ENERGY, LEVEL_SIZE, LEVEL_GRADIENT, PROJECTION_LIMIT = 20 };

INLINE void level_at(RunState *run, scalar t, const real y[DIM], real level[LEVEL_GRADIENT + DIM])
{
    run->evaluations += 1;
    model_level(run->constants, run->sides, t, y, NULL, level);
}

INLINE void step(RunState *run, scalar t, scalar h, real y[DIM])
{
    real level[LEVEL_GRADIENT + DIM];
    const real *gradient = level + LEVEL_GRADIENT;
    if (!run->memory->started) {
        level_at(run, t, y, level);
        *run->memory = (struct Memory){true, level[LEVEL_ENERGY]};
    }

    rk4_step(run, t, h, y);

    for (int iteration = 0; iteration < PROJECTION_LIMIT; iteration++) {
        level_at(run, t + h, y, level);
        real excess = level[LEVEL_ENERGY] - run->memory->energy;
        real noise = level[LEVEL_SIZE], steepness = 0;
        EACH(i, DIM) {
            noise += REAL(abs)(gradient[i] * y[i]);
            steepness += gradient[i] * gradient[i];
        }
        /* Near rest the gradient is tiny, and chasing E's rounding would throw the state about. */
        if (!(REAL(abs)(excess) > 2 * (scalar)EPSILON * noise))
            return;
        if (steepness == 0)
            break;
        EACH(i, DIM)
            advance(run, y, i, -excess / steepness, gradient[i]);
    }
    run->ending = END_UNPROJECTED;
}
