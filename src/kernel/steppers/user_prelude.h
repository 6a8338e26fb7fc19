/* What pendulab_stepper.h promises a user's file. It comes after the generated system. */
#define PENDULAB_KERNEL
#include "steppers/own_time.h"

extern const real *pendulab_constants;
extern const scalar *pendulab_sides;
extern uint64_t pendulab_evaluations;

INLINE void rhs(real t, const real y[DIM], real dydt[DIM])
{
    real slope[DIM]; /* so that dydt may be y itself */
    pendulab_evaluations++;
    real elapsed = DIRECTION * (t - pendulab_start(pendulab_constants));
    model_rhs(pendulab_constants, pendulab_sides, elapsed, y, NULL, slope);
    for (int i = 0; i < DIM; i++)
        dydt[i] = DIRECTION * slope[i];
}

void step(real t, real h, real y[DIM]) __asm__("pendulab_user_step");

/* These names are taken only where the file asks for them. */
#if JACOBIAN
extern uint64_t pendulab_jacobians;

INLINE void jacobian(real t, const real y[DIM], real dfdy[DIM][DIM], real dfdt[DIM])
{
    real entries[DIM * DIM] = {0};
    pendulab_jacobians++;
    real elapsed = DIRECTION * (t - pendulab_start(pendulab_constants));
    model_jacobian(pendulab_constants, pendulab_sides, elapsed, y, NULL, entries);
    for (int i = 0; i < DIM; i++)
        for (int j = 0; j < DIM; j++)
            dfdy[i][j] = DIRECTION * entries[i * DIM + j];
    if (dfdt) /* backward, both f and t change sign */
        model_dfdt(pendulab_constants, pendulab_sides, elapsed, y, NULL, dfdt);
}
#endif
#if PENDULAB_ESTIMATES
void step_with_error(real t, real h, real y[DIM],
                     real error[DIM]) __asm__("pendulab_user_step_with_error");
#endif
#if PENDULAB_OWN_RESTART
void restart(void) __asm__("pendulab_user_restart");
#endif

/* Words that a user's file may want for itself. */
#define scalar users_scalar
#define mask users_mask
#define measure users_measure
#define tally users_tally
#define half_pi users_half_pi
#undef BACKWARD
#undef DIRECTION
#undef MIRRORED
#undef SHIFTED
#undef EPSILON
#undef INLINE
#undef STAGES
#undef ADAPTIVE
#undef REAL
#undef CONSTRAINTS
#undef CROSSING_EVENTS
#undef EVENTS
#undef GUARD_COMPONENTS
#undef GUARD_ENDS
#undef HAS_BUILTIN
#undef HELD
#undef IMPLICIT
#undef QUANTITIES
#undef QUANTITY_CONSTANTS
#undef STAIRCASES
#undef USES_TABLES
