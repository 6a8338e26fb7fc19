/* The equations of an implicit Runge-Kutta method whose last stage is its result, and one pass of
 * the simplified Newton iteration on them (Hairer and Wanner, Solving ODEs II, IV.8). The unknowns
 * are the stages' distances z from y:
 *
 *     z_s = h (a0_s f(t, y) + sum a_sj f(t + c_j h, y + z_j))
 *
 * There is one stage, or three. For three, the inverse of a has a real eigenvalue and a complex
 * pair, `shifts`, and in its eigenvectors' `basis` the linear system falls into a real and a
 * complex one of DIM unknowns. The basis serves only to find corrections, so its digits do not
 * limit the result's. */
#ifndef KERNEL_STEPPERS_STIFF_STAGES_H
#define KERNEL_STEPPERS_STIFF_STAGES_H

#include "steppers/stiff/linear.h"
#include "steppers/weights.h"

#define EACH_STAGE(s) UNROLLED_FOR(int s = 0; s < STAGES; s++) /* NOLINT(*-macro-parentheses) */
enum { LAST = STAGES - 1 };

typedef struct {
    Jacobian jacobian;
    real_Factors single;
#if STAGES == 3
    complex_Factors pair;
#endif
    scalar h; /* that the factors are for; 0 if they are not for this Jacobian */
} Linearisation;

INLINE void renew_jacobian(RunState *run, Linearisation *linear, scalar t, const real y[DIM])
{
    find_jacobian(run, t, y, &linear->jacobian);
    linear->h = 0;
}

/* Steps that differ only by the rounding of the time share their factors. */
INLINE void factor_for(Linearisation *linear, scalar h)
{
    if (scalar_abs(h - linear->h) < (scalar)1e-6 * scalar_abs(h))
        return;
    linear->h = h;
    factor_real(&linear->single, shifts[0], h, &linear->jacobian);
#if STAGES == 3
    factor_complex(&linear->pair, (Complex){shifts[1], shifts[2]}, h, &linear->jacobian);
#endif
}

/* What each equation's right side exceeds its left by. `first` is f(t, y), read only with
 * EXPLICIT_FIRST. */
INLINE void find_residuals(RunState *run, scalar t, scalar h, const real y[DIM],
                           const real first[DIM], real z[STAGES][DIM], real residuals[STAGES][DIM])
{
    real slopes[STAGES][DIM];
    EACH_STAGE(s) {
        real at[DIM];
        EACH(i, DIM)
            at[i] = y[i] + z[s][i];
        rhs(run, t + rk_c[s] * h, at, slopes[s]);
    }
    EACH_STAGE(s)
        EACH(i, DIM) {
            real slope = weighted(rk_a[s], STAGES, slopes, i);
            residuals[s][i] =
                along(-z[s][i], h, EXPLICIT_FIRST ? along(slope, rk_a0[s], first[i]) : slope);
        }
}

/* Replaces the residuals with the corrections to z. */
INLINE void solve_simplified(const Linearisation *linear, real residuals[STAGES][DIM])
{
    real w[STAGES][DIM];
    EACH_STAGE(s)
        EACH(i, DIM)
            w[s][i] = weighted(into_basis[s], STAGES, residuals, i);
    real_solve(&linear->single, w[0]);
#if STAGES == 3
    Complex pair[DIM];
    EACH(i, DIM)
        pair[i] = (Complex){w[1][i], w[2][i]};
    complex_solve(&linear->pair, pair);
    EACH(i, DIM) {
        w[1][i] = pair[i].re;
        w[2][i] = pair[i].im;
    }
#endif
    EACH_STAGE(s)
        EACH(i, DIM)
            residuals[s][i] = weighted(basis[s], STAGES, w, i);
}

#endif
