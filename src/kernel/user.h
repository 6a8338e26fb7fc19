/* The driver's side of a user's stepper. The user's file is a translation unit of its own, behind
 * user_prelude.h, so that its names and the kernel's cannot clash. */

void pendulab_user_step(real t, real h, real y[DIM]);

const real *pendulab_constants;
const scalar *pendulab_sides;
uint64_t pendulab_evaluations;

INLINE void step(Run *run, scalar t, scalar h, real y[DIM])
{
    pendulab_constants = run->constants;
    pendulab_sides = run->sides;
    pendulab_evaluations = run->evaluations;
    pendulab_user_step(t, h, y);
    run->evaluations = pendulab_evaluations;
}
