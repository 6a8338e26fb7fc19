/* What pendulab_stepper.h promises a user's file. It comes after the generated system. */
#define PENDULAB_KERNEL

extern const real *pendulab_constants;
extern const scalar *pendulab_sides;
extern uint64_t pendulab_evaluations;

INLINE void rhs(real t, const real y[DIM], real dydt[DIM])
{
    real slope[DIM]; /* so that dydt may be y itself */
    pendulab_evaluations++;
    model_rhs(pendulab_constants, pendulab_sides, t, y, NULL, slope);
    memcpy(dydt, slope, sizeof slope);
}

void step(real t, real h, real y[DIM]) __asm__("pendulab_user_step");

/* Words that a user's file may want for itself. */
#define scalar users_scalar
#define mask users_mask
#define measure users_measure
#define tally users_tally
#define half_pi users_half_pi
#undef EPSILON
#undef INLINE
#undef STAGES
#undef ADAPTIVE
#undef REAL
