/* A Rosenbrock method (Hairer and Wanner, Solving ODEs II, IV.7). Each stage solves one linear
 * system, so nothing is iterated:
 *
 *     (1/gamma - h J) u_s = h f(t + c_s h, y + sum a_sj u_j) + sum g_sj u_j + h^2 d_s df/dt
 *
 * with J and df/dt taken at the start of the step, and gamma = d_1. The step adds sum b_s u_s. */
#include "steppers/stiff/linear.h"
#include "steppers/weights.h"

#define STEPPER_MEMORY
struct Memory {
    real first[DIM], dfdt[DIM]; /* at the start of the step */
};

typedef struct {
    Jacobian jacobian;
    real_Factors lu;
} StageMatrices;
#define SCRATCH_BYTES sizeof(StageMatrices)

/* A step that is rejected uses all this again. */
INLINE void first_slope(RunState *run, scalar t, const real y[DIM])
{
    StageMatrices *matrices = run->job->scratch;
    struct Memory *memory = run->memory;
    rhs(run, t, y, memory->first);
    find_jacobian(run, t, y, &matrices->jacobian);
    model_dfdt(run->constants, run->sides, t, y, NULL, memory->dfdt);
    EACH(i, DIM)
        memory->dfdt[i] = finite_or_zero(memory->dfdt[i]);
}

/* Moves y by one step, and leaves the stages in u. */
INLINE void take_stages(RunState *run, scalar t, scalar h, real y[DIM], real u[STAGES][DIM])
{
    StageMatrices *matrices = run->job->scratch;
    factor_real(&matrices->lu, 1 / rk_d[0], h, &matrices->jacobian);
    UNROLLED_FOR(int s = 0; s < STAGES; s++) {
        real trial[DIM], slope[DIM];
        EACH(i, DIM)
            trial[i] = stage_value(y[i], 1, rk_a[s], s, u, i);
        if (s == 0)
            copy_state(slope, run->memory->first);
        else
            rhs(run, t + rk_c[s] * h, trial, slope);
        EACH(i, DIM)
            u[s][i] =
                along(weighted(rk_g[s], s, u, i), h,
                      rk_d[s] == 0 ? slope[i] : along(slope[i], h * rk_d[s], run->memory->dfdt[i]));
        real_solve(&matrices->lu, u[s]);
    }
    EACH(i, DIM)
        advance(run, y, i, 1, weighted(rk_b, STAGES, u, i));
}

#if !ADAPTIVE
INLINE void step(RunState *run, scalar t, scalar h, real y[DIM])
{
    real u[STAGES][DIM];
    first_slope(run, t, y);
    take_stages(run, t, h, y, u);
}
#else
#include "steppers/tolerance.h"

INLINE double squared_error(const RunState *run, scalar h, const real y[DIM], const real next[DIM],
                            real u[STAGES][DIM])
{
    (void)h;
    double sum = 0;
    EACH(i, DIM)
        sum += square((double)weighted(rk_e, STAGES, u, i) / allowed_error(run, y[i], next[i]));
    return sum / DIM;
}

INLINE void keep_last(RunState *run, real u[STAGES][DIM])
{
    (void)run, (void)u;
}

#include "steppers/controller.h"
#endif
