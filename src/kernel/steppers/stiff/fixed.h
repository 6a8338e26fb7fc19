/* A fixed step of an implicit Runge-Kutta method. It cannot be shortened where the simplified
 * Newton iteration fails, as it does when the Jacobian changes much within the step. So the full
 * iteration follows, and then continuation. Each starts from y, whatever the steps before did. */
#include "steppers/stiff/continuation.h"

#define STEPPER_MEMORY
struct Memory {
    bool jacobian_serves; /* the last step was solved in one pass, as a linear system is */
};

OUTLINE bool solve_from_afar(RunState *run, StepEquations *eq, Matrices *matrices)
{
    const int setbacks = 20;
    memset(eq->z, 0, sizeof eq->z);
    return iterate_fully(run, eq, matrices, setbacks) || solve_by_continuation(run, eq, matrices);
}

INLINE void step(RunState *run, scalar t, scalar h, real y[DIM])
{
    Matrices *matrices = run->job->scratch;
    StepEquations eq = {.t = t, .h = h};
    copy_state(eq.y, y);
    if (EXPLICIT_FIRST)
        rhs(run, t, y, eq.first);
    if (run->fresh || !run->memory->jacobian_serves)
        renew_jacobian(run, &matrices->linear, t, y);

    int passes = iterate_simplified(run, &eq, &matrices->linear);
    run->memory->jacobian_serves = passes == 1 || passes == 2; /* the last pass only confirms */
    if (passes == 0 && !solve_from_afar(run, &eq, matrices)) {
        run->unsolved = true;
        return;
    }
    EACH(i, DIM)
        advance(run, y, i, 1, eq.z[LAST][i]);
}
