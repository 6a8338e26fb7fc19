/* The driver's side of a user's stepper. The user's file is a translation unit of its own, behind
 * user_prelude.h, so that its names and the kernel's cannot clash. */
#include "steppers/own_time.h"

void pendulab_user_step(real t, real h, real y[DIM]);
void pendulab_user_step_with_error(real t, real h, real y[DIM], real error[DIM]);
void pendulab_user_restart(void);

const real *pendulab_constants;
const scalar *pendulab_sides;
uint64_t pendulab_evaluations, pendulab_jacobians;

#define STEPPER_MEMORY
struct Memory {
    bool started;
    bool restarted;  /* before the last step */
    bool unkept;     /* the last step was rejected */
    scalar last_h;   /* of a fixed step */
    real first[DIM]; /* the slope at the start of an adaptive run */
};

/* Without the user's own function for it, the program puts every static variable back as it was
 * loaded. Those of the kernel are put back first, so that only the user's show as changed. */
OUTLINE void restart_stepper(const Job *job)
{
#if PENDULAB_OWN_RESTART
    (void)job;
    pendulab_user_restart();
#else
    pendulab_constants = NULL;
    pendulab_sides = NULL;
    pendulab_evaluations = pendulab_jacobians = 0;
#ifdef USES_TABLES
    pendulab_tables = NULL;
#endif
    job->forget(job->host);
#ifdef USES_TABLES
    pendulab_tables = job->tables;
#endif
#endif
}

/* Gives the user's own t. */
INLINE real enter_stepper(RunState *run, scalar t, bool afresh)
{
    run->memory->restarted = afresh && run->memory->started;
    run->memory->started = true;
    if (run->memory->restarted)
        restart_stepper(run->job);
    pendulab_constants = run->constants;
    pendulab_sides = run->sides;
    pendulab_evaluations = run->evaluations;
    if (JACOBIAN)
        pendulab_jacobians = run->jacobians;
    return SHIFTED ? pendulab_start(run->constants) + DIRECTION * t : t;
}

INLINE void leave_stepper(RunState *run)
{
    run->evaluations = pendulab_evaluations;
    if (JACOBIAN)
        run->jacobians = pendulab_jacobians;
}

#if !ADAPTIVE
#if PENDULAB_ESTIMATES
/* For a file that has no step of its own. */
__attribute__((weak)) void pendulab_user_step(real t, real h, real y[DIM])
{
    real error[DIM];
    pendulab_user_step_with_error(t, h, y, error);
}
#endif

/* Short steps lead onto a tick, and from a tick or a crossing back onto the grid. A multistep
 * formula counts on equal steps, so it starts again at each such change. */
INLINE void step(RunState *run, scalar t, scalar h, real y[DIM])
{
    bool regridded = LOCATE_EVENTS && (EVENTS || run->memory->restarted) &&
                     scalar_abs(h - run->memory->last_h) > 4 * (scalar)EPSILON * (t + h);
    run->memory->last_h = h;
    real own_t = enter_stepper(run, t, run->fresh || regridded);
    pendulab_user_step(own_t, DIRECTION * h, y);
    leave_stepper(run);
}
#else
#include "steppers/tolerance.h"

/* To the controller, it is a pair whose one stage is the error. */
#define STAGES 1

INLINE void first_slope(RunState *run, scalar t, const real y[DIM])
{
    if (!run->memory->started)
        rhs(run, t, y, run->memory->first);
}

INLINE void take_stages(RunState *run, scalar t, scalar h, real y[DIM], real k[STAGES][DIM])
{
    real own_t = enter_stepper(run, t, run->fresh || run->memory->unkept);
    run->memory->unkept = true;
    EACH(i, DIM)
        k[0][i] = (real)NAN; /* an estimate that is left out must not pass */
    pendulab_user_step_with_error(own_t, DIRECTION * h, y, k[0]);
    leave_stepper(run);
}

INLINE double squared_error(const RunState *run, scalar h, const real y[DIM], const real next[DIM],
                            real k[STAGES][DIM])
{
    (void)h;
    double sum = 0;
    EACH(i, DIM)
        sum += square((double)k[0][i] / allowed_error(run, y[i], next[i]));
    return sum / DIM;
}

INLINE void keep_last(RunState *run, real k[STAGES][DIM])
{
    (void)k;
    run->memory->unkept = false;
}

#include "steppers/controller.h"
#endif
