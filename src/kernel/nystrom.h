/* A Runge-Kutta-Nystrom method for q'' = f(t, q). The weights rk_b and rk_e are for the positions,
 * rk_bv and rk_ev for the velocities. */
#include "weights.h"

#define STEPPER_MEMORY
struct Memory {
    real first[DIM]; /* the slope at the start of the step */
};

INLINE void first_slope(Run *run, scalar t, const real y[DIM])
{
    rhs(run, t, y, run->memory->first);
}

/* Moves y by one step, and leaves the stages' slopes in k. */
INLINE void take_stages(Run *run, scalar t, scalar h, real y[DIM], real k[STAGES][DIM])
{
    real trial[DIM];
    copy_state(trial, y);
    copy_state(k[0], run->memory->first);
    UNROLLED_FOR(int s = 1; s < STAGES; s++) {
        EACH(i, DOF) {
            real coasted = along(y[POSITION(i)], rk_c[s] * h, y[VELOCITY(i)]);
            trial[POSITION(i)] = stage_value(coasted, h * h, rk_a[s], s, k, VELOCITY(i));
        }
        rhs(run, t + rk_c[s] * h, trial, k[s]);
    }
    EACH(i, DOF) {
        int q = POSITION(i), v = VELOCITY(i);
        advance(run, y, q, h, along(y[v], h, weighted(rk_b, STAGES, k, v)));
        advance(run, y, v, h, weighted(rk_bv, STAGES, k, v));
    }
}

#if !ADAPTIVE
INLINE void step(Run *run, scalar t, scalar h, real y[DIM])
{
    real k[STAGES][DIM];
    first_slope(run, t, y);
    take_stages(run, t, h, y, k);
}
#else
#include "tolerance.h"

INLINE void keep_last(Run *run, real k[STAGES][DIM])
{
    (void)run, (void)k; /* no stage is at the new state */
}

INLINE double squared_error(const Run *run, scalar h, const real y[DIM], const real next[DIM],
                            real k[STAGES][DIM])
{
    double sum = 0;
    EACH(i, DOF) {
        int q = POSITION(i), v = VELOCITY(i);
        sum += square((double)(h * h * weighted(rk_e, STAGES, k, v)) /
                      allowed_error(run, y[q], next[q]));
        sum +=
            square((double)(h * weighted(rk_ev, STAGES, k, v)) / allowed_error(run, y[v], next[v]));
    }
    return sum / DIM;
}

#include "controller.h"
#endif
