/* Moves a state onto the constraints. Every move is the shortest by the measure of the kinetic
 * energy, as an impulse of the constraints would make it. What depends on the time and the
 * coordinates alone, with the factorisation, is worked out once for a place.
 *
 * The states are the coordinates and then their velocities. */
#ifndef KERNEL_STEPPERS_CONSTRAINTS_H
#define KERNEL_STEPPERS_CONSTRAINTS_H

typedef struct {
    scalar t;
    real y[DIM + CONSTRAINTS]; /* the state, and then what model_correction is to undo */
    real placed[AT_LEAST_ONE(CONSTRAINT_PLACED)];
} ConstraintPlace;

/* A solve that gains a bit in each pass ends before this. */
enum { CONSTRAINT_PASSES = 2 * PRECISION_BITS };

INLINE void place_constraints(RunState *run, ConstraintPlace *at, scalar t, const real y[DIM])
{
    run->evaluations += 1;
    at->t = t;
    copy_state(at->y, y);
    model_constraint_place(run->constants, run->sides, t, y, NULL, at->placed);
}

INLINE void find_correction(const RunState *run, const ConstraintPlace *at, real move[DOF])
{
    model_correction(run->constants, run->sides, at->t, at->y, at->placed, move);
}

/* The course of one solve for the residuals' zeros. Start from {0}. */
typedef struct {
    real slopes[CONSTRAINTS], terms[CONSTRAINTS]; /* the largest yet: see model_residuals */
    real last;
} ResidualSolve;

/* Gives the residuals, and whether only rounding is left of them: that of the coordinates, or that
 * of the formula's own terms once they have stopped shrinking. */
INLINE bool residuals_vanish(const RunState *run, ResidualSolve *solve, scalar t, const real y[DIM],
                             real residuals[CONSTRAINTS])
{
    real out[3 * CONSTRAINTS], of_slopes = 0, of_terms = 0;
    model_residuals(run->constants, run->sides, t, y, NULL, out);
    EACH(k, CONSTRAINTS) {
        residuals[k] = out[k];
        solve->slopes[k] = REAL(max)(out[CONSTRAINTS + k], solve->slopes[k]);
        solve->terms[k] = REAL(max)(out[2 * CONSTRAINTS + k], solve->terms[k]);
        of_slopes += REAL(abs)(out[k]) / (solve->slopes[k] + (scalar)SMALLEST);
        of_terms += REAL(abs)(out[k]) / (solve->slopes[k] + solve->terms[k] + (scalar)SMALLEST);
    }
    bool stalled = solve->last > 0 && of_terms >= solve->last;
    solve->last = of_terms;
    return of_slopes <= (scalar)EPSILON ||
           (stalled && of_terms <= 16 * CONSTRAINTS * (scalar)EPSILON);
}

/* Takes from the velocities whatever crosses the constraints. */
INLINE void project_velocities(RunState *run, ConstraintPlace *at, real y[DIM])
{
    const scalar sense = MIRRORED ? -1 : 1;
    real rates[CONSTRAINTS], move[DOF];
    EACH(i, DOF)
        at->y[DOF + i] = sense * y[DOF + i];
    model_residual_rates(run->constants, run->sides, at->t, at->y, at->placed, rates);
    EACH(k, CONSTRAINTS)
        at->y[DIM + k] = rates[k];
    find_correction(run, at, move);
    EACH(i, DOF)
        advance(run, y, DOF + i, -sense, move[i]);
}

#endif
