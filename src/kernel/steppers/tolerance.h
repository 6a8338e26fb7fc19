/* What every adaptive stepper shares: the meaning of the tolerance, and the first and last step. */
#ifndef KERNEL_STEPPERS_TOLERANCE_H
#define KERNEL_STEPPERS_TOLERANCE_H

#include "steppers/roots.h"

INLINE double square(double x)
{
    return x * x;
}

/* These give b if a is NaN. fmin and fmax would be calls. */
INLINE double lesser(double a, double b)
{
    return a < b ? a : b;
}

INLINE double greater(double a, double b)
{
    return a > b ? a : b;
}

/* The local error that a state may have, in a step that takes it from `before` to `after`. */
INLINE double allowed_error(const RunState *run, real before, real after)
{
    double size = (double)REAL(max)(REAL(abs)(after), REAL(abs)(before));
    return run->job->abs_tolerance + run->job->tolerance * size;
}

/* Hairer, Norsett and Wanner's first step, from the sizes of y, its slope and its curvature. */
OUTLINE scalar first_step(RunState *run, scalar t, scalar end, const real y[DIM],
                          const real slope[DIM])
{
    double size = 0, speed = 0, curvature = 0;
    EACH(i, DIM) {
        size += square((double)y[i] / allowed_error(run, y[i], y[i])) / DIM;
        speed += square((double)slope[i] / allowed_error(run, y[i], y[i])) / DIM;
    }
    double probe = size < 1e-10 || speed < 1e-10 ? 1e-6 : 0.01 * sqrt(size / speed);
    probe = fmin(probe, (double)(end - t));

    real trial[DIM], later[DIM];
    EACH(i, DIM)
        trial[i] = along(y[i], (scalar)probe, slope[i]);
    rhs(run, t + (scalar)probe, trial, later);
    EACH(i, DIM)
        curvature +=
            square((double)(later[i] - slope[i]) / probe / allowed_error(run, y[i], y[i])) / DIM;

    double h = pow(0.01 / sqrt(fmax(speed, curvature)), 1.0 / (ESTIMATE_ORDER + 1));
    h = fmin(h, 100 * probe);
    /* A state that starts at 0 under a tiny absolute tolerance would ask for no step at all. */
    return (scalar)fmax(h, 16 * EPSILON * fmax(fabs((double)t), 1e-6 * (double)(end - t)));
}

/* The same, by way of copies, so that the originals can stay in registers. */
INLINE scalar choose_first_step(RunState *run, scalar t, scalar end, const real y[DIM],
                                const real slope[DIM])
{
    RunState probe = *run;
    real start[DIM], first[DIM];
    copy_state(start, y);
    copy_state(first, slope);
    scalar h = first_step(&probe, t, end, start, first);
    run->evaluations = probe.evaluations;
    return h;
}

/* Where a step of h from t ends: never past `end`. The step is then the exact difference of two
 * times, so the time's rounding does not build up. */
INLINE scalar step_end(scalar t, scalar h, scalar end)
{
    return t + h < end ? t + h : end;
}

INLINE bool step_underflows(scalar t, scalar h)
{
    return !(h > 4 * (scalar)EPSILON * scalar_abs(t) + (scalar)SMALLEST);
}

#endif
