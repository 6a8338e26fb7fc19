/* Newton's method on a fixed step's equations, to round-off, so that the error is the method's own.
 * Every test compares numbers of one state, so no unit matters. */
#ifndef KERNEL_STEPPERS_STIFF_NEWTON_H
#define KERNEL_STEPPERS_STIFF_NEWTON_H

#include "steppers/stiff/stages.h"

enum { UNKNOWNS = STAGES * DIM, SIMPLIFIED_LIMIT = PRECISION_BITS / 2, FULL_LIMIT = 1000 };

#define LU(name) full_##name
#define LU_ORDER (STAGES * DIM)
#define ENTRY real
#define E(name) real_##name
#include "steppers/stiff/lu.h"

typedef struct {
    Linearisation linear;
    full_Factors full;
} Matrices;
#define SCRATCH_BYTES sizeof(Matrices)

typedef struct {
    scalar t, h;
    real y[DIM], first[DIM];
    real z[STAGES][DIM];
} StepEquations;

/* Raises `terms` to sizes of which the rounding errors of f(t, y) are about one rounding: those of
 * its own arithmetic, and those that it inherits from states that have moved by `moved`. */
OUTLINE void raise_terms(const RunState *run, const Jacobian *jacobian, scalar t, const real y[DIM],
                         const real moved[DIM], real terms[DIM])
{
    real own[DIM], sizes[DIM];
    model_rhs_terms(run->constants, run->sides, t, y, NULL, own);
    EACH(i, DIM)
        sizes[i] = REAL(abs)(y[i]) + REAL(abs)(moved[i]) + (scalar)SMALLEST;
    EACH(i, DIM) {
        real sum = finite_or_zero(REAL(abs)(own[i]));
        EACH(j, DIM)
            sum = REAL(muladd)(REAL(abs)(jacobian->m[i][j]), sizes[j], sum);
        terms[i] = REAL(max)(sum, terms[i]);
    }
}

INLINE real largest_of_stages(real values[STAGES][DIM], int i)
{
    real largest = 0;
    EACH_STAGE(s)
        largest = REAL(max)(largest, REAL(abs)(values[s][i]));
    return largest;
}

/* Whether the residuals are no more than the rounding in forming them. */
INLINE bool is_solved(StepEquations *eq, const real terms[DIM], real residuals[STAGES][DIM])
{
    bool solved = true;
    EACH(i, DIM) {
        real size = largest_of_stages(eq->z, i) + scalar_abs(eq->h) * terms[i];
        solved &= size < (scalar)INFINITY &&
                  largest_of_stages(residuals, i) <= 4 * (scalar)EPSILON * size + (scalar)SMALLEST;
    }
    return solved;
}

/* The largest correction, as a share of its state's size; infinite if one is not finite. */
INLINE real relative_change(StepEquations *eq, real corrections[STAGES][DIM],
                            real scales[STAGES][DIM])
{
    real change = 0;
    EACH(i, DIM) {
        real size =
            REAL(abs)(eq->y[i]) + largest_of_stages(eq->z, i) + largest_of_stages(scales, i);
        if (size > 0)
            change = REAL(max)(largest_of_stages(corrections, i) / size, change);
    }
    EACH_STAGE(s)
        change = is_finite(corrections[s]) ? change : (scalar)INFINITY;
    return change;
}

INLINE void correct(real to[STAGES][DIM], real from[STAGES][DIM], scalar share,
                    real corrections[STAGES][DIM])
{
    EACH_STAGE(s)
        EACH(i, DIM)
            to[s][i] = along(from[s][i], share, corrections[s][i]);
}

/* Gives the number of passes, or 0 if they do not converge briskly. */
INLINE int iterate_simplified(RunState *run, StepEquations *eq, Linearisation *linear)
{
    real terms[DIM] = {0}, last = (scalar)INFINITY, before_last = last;
    factor_for(linear, eq->h);
    raise_terms(run, &linear->jacobian, eq->t, eq->y, eq->z[LAST], terms);
    for (int pass = 1; pass <= SIMPLIFIED_LIMIT; pass++) {
        real corrections[STAGES][DIM];
        find_residuals(run, eq->t, eq->h, eq->y, eq->first, eq->z, corrections);
        if (pass == 2)
            raise_terms(run, &linear->jacobian, eq->t + eq->h, eq->y, eq->z[LAST], terms);
        bool solved = is_solved(eq, terms, corrections);
        solve_simplified(linear, corrections);
        real change = relative_change(eq, corrections, corrections);
        if (!(change <= 1) || (!solved && 4 * change > before_last))
            return 0;
        correct(eq->z, eq->z, 1, corrections);
        if (solved)
            return pass;
        before_last = last;
        last = change;
    }
    return 0;
}

/* Factors the derivative of all the stages' equations at z, with `weight` for the h that multiplies
 * their slopes, and finds their terms' sizes there. */
OUTLINE void linearise_fully(RunState *run, StepEquations *eq, scalar weight, Matrices *matrices,
                             real terms[DIM])
{
    const Jacobian *jacobian = &matrices->linear.jacobian;
    for (int i = 0; i < DIM; i++)
        terms[i] = EXPLICIT_FIRST ? REAL(abs)(eq->first[i]) : 0;
    for (int s = 0; s < STAGES; s++) {
        real at[DIM];
        scalar t = eq->t + rk_c[s] * eq->h;
        for (int i = 0; i < DIM; i++)
            at[i] = eq->y[i] + eq->z[s][i];
        renew_jacobian(run, &matrices->linear, t, at);
        raise_terms(run, jacobian, t, at, eq->z[s], terms);
        for (int row = 0; row < UNKNOWNS; row++)
            for (int j = 0; j < DIM; j++)
                matrices->full.m[row][s * DIM + j] = along(
                    row == s * DIM + j, -weight * rk_a[row / DIM][s], jacobian->m[row % DIM][j]);
    }
    full_factor(&matrices->full);
}

/* The full iteration is rare, so all its parts share one copy of the right-hand side's code. */
OUTLINE void residuals_at(RunState *run, const StepEquations *eq, real z[STAGES][DIM],
                          real residuals[STAGES][DIM])
{
    find_residuals(run, eq->t, eq->h, eq->y, eq->first, z, residuals);
}

OUTLINE void solve_fully(const Matrices *matrices, real residuals[STAGES][DIM],
                         real corrections[STAGES][DIM])
{
    real flat[UNKNOWNS];
    memcpy(flat, residuals, sizeof flat);
    full_solve(&matrices->full, flat);
    memcpy(corrections, flat, sizeof flat);
}

/* Takes as much of the corrections as leaves the next ones finite and not vastly larger, as an
 * exponential would make them, and renews the residuals. */
OUTLINE bool take_damped(RunState *run, StepEquations *eq, const Matrices *matrices,
                         real corrections[STAGES][DIM], real residuals[STAGES][DIM])
{
    const real limit = 100 * relative_change(eq, corrections, corrections);
    scalar share = 1;
    for (int halving = 0; halving < 2 * PRECISION_BITS; halving++) {
        real z[STAGES][DIM], next[STAGES][DIM];
        correct(z, eq->z, share, corrections);
        residuals_at(run, eq, z, residuals);
        solve_fully(matrices, residuals, next);
        if (relative_change(eq, next, corrections) <= limit) {
            memcpy(eq->z, z, sizeof z);
            return true;
        }
        share /= 2;
    }
    return false;
}

/* With this many unknowns a pass is slow enough to ask after the time limit. */
INLINE bool is_stopped(RunState *run)
{
#ifndef EXPORTED
    if (UNKNOWNS >= 64 && run->job->poll(run->job->host) == 0)
        run->ending = END_STOPPED;
#endif
    return run->ending == END_STOPPED;
}

/* From the present z, with a Jacobian for each stage in each pass. It gives up after so many passes
 * that gain nothing. Steady ones can be many: down an exponential, each gains only a factor of e.
 */
OUTLINE bool iterate_fully(RunState *run, StepEquations *eq, Matrices *matrices, int setbacks)
{
    /* Rounding that `terms` does not foresee stops the corrections shrinking, below this size. */
    const scalar noise = (scalar)pow(EPSILON, 0.6);
    real residuals[STAGES][DIM], last = (scalar)INFINITY;
    residuals_at(run, eq, eq->z, residuals);
    for (int pass = 0; pass < FULL_LIMIT && !is_stopped(run); pass++) {
        real terms[DIM], corrections[STAGES][DIM];
        linearise_fully(run, eq, eq->h, matrices, terms);
        solve_fully(matrices, residuals, corrections);
        real change = relative_change(eq, corrections, corrections);
        if (!(change <= 1))
            return false;
        if (is_solved(eq, terms, residuals) || (change >= last && change <= noise)) {
            correct(eq->z, eq->z, 1, corrections);
            return true;
        }
        if ((change >= last && setbacks-- == 0) ||
            !take_damped(run, eq, matrices, corrections, residuals))
            return false;
        last = change;
    }
    return false;
}

#endif
