/* Any explicit Runge-Kutta method, from its tableau rk_a, rk_b, rk_c and its error weights rk_e.
 * With REUSE_LAST, the last stage is at the new state and serves as the next step's first. */
#include "steppers/weights.h"

#define STEPPER_MEMORY
struct Memory {
    real first[DIM]; /* the slope at the start of the step */
};

INLINE void first_slope(RunState *run, real t, const real y[DIM])
{
    if (!REUSE_LAST || run->fresh)
        rhs(run, t, y, run->memory->first);
}

/* The state at stage s, which is not the first. */
INLINE void place_stage(const RunState *run, int s, real h, const real y[DIM], real k[STAGES][DIM],
                        real trial[DIM])
{
    (void)run;
    EACH(i, DIM)
        trial[i] = stage_value(y[i], h, rk_a[s], s, k, i);
}

/* Turns a slope into what k holds. */
INLINE void finish_slope(const RunState *run, real slope[DIM])
{
    (void)run, (void)slope;
}

/* Moves y to the end of the step. */
INLINE void end_stages(RunState *run, real t, real h, real y[DIM], real k[STAGES][DIM])
{
    EACH(i, DIM)
        advance(run, y, i, h, weighted(rk_b, STAGES - REUSE_LAST, k, i));
    if (REUSE_LAST)
        rhs(run, t + h, y, k[STAGES - 1]);
}

#include "steppers/staged.h"

#if ADAPTIVE
#include "steppers/tolerance.h"

INLINE void keep_last(RunState *run, real k[STAGES][DIM])
{
    if (REUSE_LAST)
        copy_state(run->memory->first, k[STAGES - 1]);
}

INLINE DOUBLE squared_error(const RunState *run, real h, const real y[DIM], const real next[DIM],
                            real k[STAGES][DIM])
{
    DOUBLE sum = SPREAD(0), low_sum = SPREAD(0);
    EACH(i, DIM) {
        DOUBLE weight = (DOUBLE)h / allowed_error(run, y[i], next[i]);
        sum += square(weight * (DOUBLE)weighted(rk_e, STAGES, k, i));
#if TWO_ESTIMATES
        low_sum += square(weight * (DOUBLE)weighted(rk_e_low, STAGES, k, i));
#endif
    }
    /* DOP853's blend of a fifth- and a third-order estimate behaves as one of order 7. */
    if (TWO_ESTIMATES)
        sum = WHERE(sum > 0, sum * (sum / (sum + 0.01 * low_sum)), sum);
    return sum * (1.0 / DIM);
}

#include "steppers/controller.h"
#endif
