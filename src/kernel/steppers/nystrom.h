/* A Runge-Kutta-Nystrom method for q'' = f(t, q), or for q' = A p, p' = g(t, q), where f = A g. The
 * weights rk_b and rk_e are for the positions, rk_bv and rk_ev for the velocities or momenta. */
#include "steppers/weights.h"

#define STEPPER_MEMORY
struct Memory {
    real first[DIM]; /* the slope at the start of the step */
};

INLINE void first_slope(RunState *run, real t, const real y[DIM])
{
    rhs(run, t, y, run->memory->first);
}

/* Puts the accelerations A g in the positions' slots of a slope. */
INLINE void finish_slope(const RunState *run, real slope[DIM])
{
    real accelerations[DRIFTED_COUNT];
    model_acceleration(run->constants, run->sides, REAL(of)(0), slope, NULL, accelerations);
    EACH(i, DRIFTED_COUNT)
        slope[DRIFTED(i)] = accelerations[i];
}

/* The positions at stage s, which is not the first. No force reads the other states. */
INLINE void place_stage(const RunState *run, int s, real h, const real y[DIM], real k[STAGES][DIM],
                        real trial[DIM])
{
    const real *speeds = run->memory->first;
    EACH(i, DRIFTED_COUNT) {
        real coasted = along(y[DRIFTED(i)], rk_c[s] * h, speeds[DRIFTED(i)]);
        trial[DRIFTED(i)] = stage_value(coasted, h * h, rk_a[s], s, k, DRIFTED(i));
    }
}

/* Moves y to the end of the step. */
INLINE void end_stages(RunState *run, real t, real h, real y[DIM], real k[STAGES][DIM])
{
    const real *speeds = run->memory->first;
    (void)t;
    EACH(i, DRIFTED_COUNT)
        advance(run, y, DRIFTED(i), h,
                along(speeds[DRIFTED(i)], h, weighted(rk_b, STAGES, k, DRIFTED(i))));
    EACH(i, KICKED_COUNT)
        advance(run, y, KICKED(i), h, weighted(rk_bv, STAGES, k, KICKED(i)));
}

#include "steppers/staged.h"

#if ADAPTIVE
#include "steppers/tolerance.h"

INLINE void keep_last(RunState *run, real k[STAGES][DIM])
{
    (void)run, (void)k; /* no stage is at the new state */
}

INLINE DOUBLE squared_error(const RunState *run, real h, const real y[DIM], const real next[DIM],
                            real k[STAGES][DIM])
{
    DOUBLE sum = SPREAD(0);
    EACH(i, DIM) {
        if (i < DRIFTED_COUNT)
            sum += square((DOUBLE)(h * h * weighted(rk_e, STAGES, k, DRIFTED(i))) /
                          allowed_error(run, y[DRIFTED(i)], next[DRIFTED(i)]));
        if (i < KICKED_COUNT)
            sum += square((DOUBLE)(h * weighted(rk_ev, STAGES, k, KICKED(i))) /
                          allowed_error(run, y[KICKED(i)], next[KICKED(i)]));
    }
    return sum * (1.0 / DIM);
}

#include "steppers/controller.h"
#endif
