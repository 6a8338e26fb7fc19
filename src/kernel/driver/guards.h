/* Notices a step that may have passed over a pole, however finite its numbers look: one that turns
 * a guard round (backend/source/guards.h). A fixed step may also be thrown back from the pole, so
 * it is suspect if it, or the one before it, closes fast on a guard's 0. That is rare, and the host
 * then decides. */
#ifndef KERNEL_DRIVER_GUARDS_H
#define KERNEL_DRIVER_GUARDS_H

typedef struct {
    real components[AT_LEAST_ONE(GUARD_COMPONENTS)];
    mask closing; /* in the last step */
} GuardValues;

/* In the step before it ends, a fall under a force of up to 1/x^5 leaves less than this of x. */
#define CLOSING_SHARE 0.8

INLINE void read_guards(GuardValues *values, const Setup *setup, real t, const real z[DIM])
{
    model_guards(setup->constants, NULL, t, z, NULL, values->components);
    values->closing = REAL(of)(0) != 0;
}

/* Moves `values` on to the end of a step. */
INLINE mask step_is_suspect(GuardValues *values, const Setup *setup, real t, const real z[DIM])
{
    GuardValues next;
    read_guards(&next, setup, t, z);
    real dot = REAL(of)(0);
    EACH(i, GUARD_COMPONENTS) {
        real was = values->components[i], beyond = next.components[i];
        if (!ADAPTIVE)
            beyond = along(beyond, (scalar)-CLOSING_SHARE, was);
        dot = i == 0 || GUARD_ENDS(i - 1) ? was * beyond : REAL(muladd)(was, beyond, dot);
        if (GUARD_ENDS(i))
            next.closing |= dot <= 0;
    }
    mask suspect = ADAPTIVE ? next.closing : next.closing | values->closing;
    *values = next;
    return suspect;
}

/* A step's ends. A copy, so that the stepper's own state can stay in registers. */
typedef struct {
    real t[2];
    real z[2][DIM];
} StepEnds;

INLINE StepEnds step_ends(real from_t, const real from[DIM], real to_t, const real to[DIM])
{
    StepEnds ends = {.t = {from_t, to_t}};
    copy_state(ends.z[0], from);
    copy_state(ends.z[1], to);
    return ends;
}

/* The time and the system's state at each end, in one lane. */
INLINE void step_points(double points[2][ROW_STATE + DIM], const Setup *setup, const StepEnds *ends,
                        size_t lane)
{
    for (int end = 0; end < 2; end++) {
        real y[DIM];
        state_of(setup, ends->t[end], ends->z[end], y);
#if MEMBER_LANES
        points[end][ROW_TIME] = ends->t[end][lane];
        for (int i = 0; i < DIM; i++)
            points[end][ROW_STATE + i] = y[i][lane];
#else
        points[end][ROW_TIME] = (double)ends->t[end];
        for (int i = 0; i < DIM; i++)
            points[end][ROW_STATE + i] = (double)y[i];
#endif
    }
    (void)lane;
}

/* `member` is the place in its batch of the run in `lane`; both are 0 for a single run. */
OUTLINE __attribute__((cold)) bool passed_pole(const Job *job, const Setup *setup,
                                               const StepEnds *ends, size_t lane, size_t member)
{
    double points[2][ROW_STATE + DIM];
    step_points(points, setup, ends, lane);
    return job->has_pole(job->host, member, points[0], points[1]);
}

#endif
