/* A stepper from a library that is linked into the program, which is to say GSL. It calls the same
 * right-hand side as every other method, and runs under the same driver. */

#define STEPPER_MEMORY
struct Memory {
    Callbacks callbacks;
};

static int call_rhs(double t, const double *y, double *dydt, void *run)
{
    rhs(run, t, y, dydt);
    return is_finite(dydt) ? 0 : CALLBACK_NOT_FINITE; /* GSL would report success with a NaN */
}

#if JACOBIAN
static int call_jacobian(double t, const double *y, double *dfdy, double *dfdt, void *context)
{
    RunState *run = context;
    run->jacobians++;
    memset(dfdy, 0, sizeof(double[DIM][DIM]));
    model_jacobian(run->constants, run->sides, t, y, NULL, dfdy);
    model_dfdt(run->constants, run->sides, t, y, NULL, dfdt);
    return 0;
}
#else
#define call_jacobian NULL
#endif

/* Without a reset, the library goes on from its own stale history. */
INLINE const Library *library_of(RunState *run)
{
    const Library *library = run->job->library;
    if (run->fresh) {
        run->memory->callbacks = (Callbacks){call_rhs, call_jacobian, run};
        library->restart(library->self, &run->memory->callbacks);
    }
    return library;
}

INLINE void note_code(RunState *run, int code)
{
    if (code != 0) {
        run->job->library_code = code;
        run->ending = code == CALLBACK_NOT_FINITE ? END_NOT_FINITE : END_LIBRARY;
    }
}

#if !ADAPTIVE
INLINE void step(RunState *run, double t, double h, double y[DIM])
{
    const Library *library = library_of(run);
    note_code(run, library->step(library->self, t, h, y));
}
#else
#include "steppers/tolerance.h"

INLINE void adapt(RunState *run, double *t, double end, double *h, double y[DIM])
{
    const Library *library = library_of(run);
    if (*h == 0) {
        double slope[DIM];
        rhs(run, *t, y, slope);
        *h = first_step(run, *t, end, y, slope);
    }
    double before = *t;
    note_code(run, library->adapt(library->self, t, end, h, y, &run->rejected));
    if (run->ending == END_DONE && *t < end && step_underflows(before, *t - before))
        run->ending = END_STEP_UNDERFLOW;
}
#endif
