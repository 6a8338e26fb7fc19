/* What every adaptive stepper shares: the meaning of the tolerance, and the first and last step. */
#ifndef KERNEL_STEPPERS_TOLERANCE_H
#define KERNEL_STEPPERS_TOLERANCE_H

#include "steppers/roots.h"

INLINE DOUBLE square(DOUBLE x)
{
    return x * x;
}

/* These give b if a is NaN. fmin and fmax would be calls. */
INLINE DOUBLE lesser(DOUBLE a, DOUBLE b)
{
    return WHERE(a < b, a, b);
}

INLINE DOUBLE greater(DOUBLE a, DOUBLE b)
{
    return WHERE(a > b, a, b);
}

/* The local error that a state may have, in a step that takes it from `before` to `after`. */
INLINE DOUBLE allowed_error(const RunState *run, real before, real after)
{
    DOUBLE size = (DOUBLE)REAL(max)(REAL(abs)(after), REAL(abs)(before));
    return run->job->abs_tolerance + run->job->tolerance * size;
}

/* Hairer, Norsett and Wanner's first step, from the sizes of y, its slope and its curvature. */
OUTLINE real first_step(RunState *run, real t, real end, const real y[DIM], const real slope[DIM])
{
    DOUBLE size = SPREAD(0), speed = SPREAD(0), curvature = SPREAD(0);
    EACH(i, DIM) {
        size += square((DOUBLE)y[i] / allowed_error(run, y[i], y[i])) / DIM;
        speed += square((DOUBLE)slope[i] / allowed_error(run, y[i], y[i])) / DIM;
    }
    mask tiny = (size < 1e-10) | (speed < 1e-10);
    DOUBLE probe = WHERE(tiny, 1e-6, 0.01 * DOUBLE_MATH(sqrt)(size / speed));
    probe = lesser(probe, (DOUBLE)(end - t));

    real trial[DIM], later[DIM];
    EACH(i, DIM)
        trial[i] = along(y[i], (real)probe, slope[i]);
    rhs(run, t + (real)probe, trial, later);
    EACH(i, DIM)
        curvature +=
            square((DOUBLE)(later[i] - slope[i]) / probe / allowed_error(run, y[i], y[i])) / DIM;

    DOUBLE h = 0.01 / DOUBLE_MATH(sqrt)(greater(curvature, speed));
    h = lesser(DOUBLE_MATH(pow)(h, SPREAD(1.0 / (ESTIMATE_ORDER + 1))), 100 * probe);
    /* A state that starts at 0 under a tiny absolute tolerance would ask for no step at all. */
    return (real)greater(h, 16 * EPSILON * greater((DOUBLE)REAL(abs)(t), 1e-6 * (DOUBLE)(end - t)));
}

/* The same, by way of copies, so that the originals can stay in registers. */
INLINE real choose_first_step(RunState *run, real t, real end, const real y[DIM],
                              const real slope[DIM])
{
    RunState probe = *run;
    real start[DIM], first[DIM];
    copy_state(start, y);
    copy_state(first, slope);
    real h = first_step(&probe, t, end, start, first);
    run->evaluations = probe.evaluations;
    return h;
}

/* Where a step of h from t ends: never past `end`. The step is then the exact difference of two
 * times, so the time's rounding does not build up. */
INLINE real step_end(real t, real h, real end)
{
    return WHERE(t + h < end, t + h, end);
}

INLINE mask step_underflows(real t, real h)
{
    return (h > 4 * (scalar)EPSILON * REAL(abs)(t) + (scalar)SMALLEST) == 0;
}

#endif
