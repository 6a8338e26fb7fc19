/* stabilise = project: follows any stepper's header, and ends each of its steps on the constraints.
 * The stepper starts every step afresh, since its state has been moved. */
#include "steppers/constraints.h"

OUTLINE void project_state(RunState *run, scalar t, real y[DIM])
{
    if (run->ending != END_DONE || run->unsolved || !is_finite(y))
        return;
    ConstraintPlace at;
    ResidualSolve solve = {0};
    for (int pass = 0; pass < CONSTRAINT_PASSES; pass++) {
        place_constraints(run, &at, t, y);
        if (residuals_vanish(run, &solve, t, y, at.y + DIM)) {
            project_velocities(run, &at, y);
            return;
        }
        real move[DOF];
        find_correction(run, &at, move);
        EACH(i, DOF)
            advance(run, y, i, -1, move[i]);
    }
    run->ending = END_OFF_CONSTRAINTS;
}

#if ADAPTIVE
INLINE void adapt_and_project(RunState *run, scalar *t, scalar end, scalar *h, real y[DIM])
{
    run->fresh = true;
    adapt(run, t, end, h, y);
    project_state(run, *t, y);
}
#define adapt(...) adapt_and_project(__VA_ARGS__)
#else
INLINE void step_and_project(RunState *run, scalar t, scalar h, real y[DIM])
{
    run->fresh = true;
    step(run, t, h, y);
    project_state(run, t + h, y);
}
#define step(...) step_and_project(__VA_ARGS__)
#endif
