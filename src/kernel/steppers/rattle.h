/* RATTLE (Andersen, 1983) and its compositions: Verlet's kick, drift and kick, where the first kick
 * has the impulse that makes the drift end on the constraints, and the second the impulse that
 * leaves the velocities along them. With a the accelerations without constraints, and W = M^-1 G':
 *
 *     u  = v + h/2 a(q, u) - W(q) lambda       g(q1) = 0
 *     q1 = q + h u
 *     v1 = u + h/2 a(q1, u) - W(q1) mu         g'(q1, v1) = 0
 *
 * It is symmetric, and so of order 2, whatever a depends on. */
#include "steppers/constraints.h"

#define STEPPER_MEMORY
struct Memory {
    ConstraintPlace at;
    real free[DOF]; /* the latest a */
};

INLINE void find_free(const RunState *run, const ConstraintPlace *at, real free[DOF])
{
    model_free(run->constants, run->sides, at->t, at->y, at->placed, free);
}

/* Brings a up to date with u = v + kick, and the kick with it. Gives the square of the change, as a
 * share of the velocities by the measure of the kinetic energy. */
INLINE real follow_velocities(const RunState *run, scalar h, const real y[DIM], real kick[DOF])
{
    struct Memory *memory = run->memory;
    real free[DOF], inertia[DOF], change = 0, size = (scalar)SMALLEST;
    EACH(i, DOF)
        memory->at.y[DOF + i] = y[DOF + i] + kick[i];
    find_free(run, &memory->at, free);
    model_inertia(run->constants, run->sides, memory->at.t, y, memory->at.placed, inertia);
    EACH(i, DOF) {
        real more = h / 2 * (free[i] - memory->free[i]);
        real speed = REAL(abs)(y[DOF + i]) + REAL(abs)(h * free[i]) + REAL(abs)(kick[i]);
        change += REAL(abs)(inertia[i]) * more * more;
        size += REAL(abs)(inertia[i]) * speed * speed;
        kick[i] += more;
        memory->free[i] = free[i];
    }
    return change / size;
}

/* Finds u - v by Newton's method, with the matrix of the step's start. A method stays symplectic
 * only if this is solved to round-off, so there is no tolerance. */
INLINE bool find_first_kick(RunState *run, scalar end, scalar h, const real y[DIM], real kick[DOF])
{
    struct Memory *memory = run->memory;
    ResidualSolve solve = {0};
    real trial[DIM], move[DOF], last = (scalar)LARGEST;
    bool followed = !FREE_USES_VELOCITIES;
    copy_state(trial, y);
    EACH(i, DOF)
        kick[i] = h / 2 * memory->free[i];
    for (int pass = 0; pass < CONSTRAINT_PASSES; pass++) {
        run->evaluations += 1;
        if (FREE_USES_VELOCITIES) {
            real change = follow_velocities(run, h, y, kick);
            followed = pass > 0 && (change <= (scalar)(EPSILON * EPSILON) ||
                                    (change >= last && change <= (scalar)pow(EPSILON, 1.2)));
            last = pass > 0 ? change : last;
        }
        EACH(i, DOF)
            trial[i] = along(y[i], h, y[DOF + i] + kick[i]);
        if (residuals_vanish(run, &solve, end, trial, memory->at.y + DIM) && followed)
            return true;
        find_correction(run, &memory->at, move);
        EACH(i, DOF)
            kick[i] -= move[i] / h;
    }
    return false;
}

/* `h` is in the user's own time, and `end` in the elapsed time. */
INLINE void rattle(RunState *run, scalar end, scalar h, real y[DIM])
{
    struct Memory *memory = run->memory;
    real kick[DOF];
    if (!find_first_kick(run, end, h, y, kick))
        run->ending = END_OFF_CONSTRAINTS;
    EACH(i, DOF) {
        advance(run, y, i, h, y[DOF + i] + kick[i]);
        advance(run, y, DOF + i, 1, kick[i]);
    }
    place_constraints(run, &memory->at, end, y);
    find_free(run, &memory->at, memory->free);
    EACH(i, DOF)
        advance(run, y, DOF + i, h / 2, memory->free[i]);
    project_velocities(run, &memory->at, y);
}

INLINE void step(RunState *run, scalar t, scalar h, real y[DIM])
{
    if (run->fresh) {
        place_constraints(run, &run->memory->at, t, y);
        find_free(run, &run->memory->at, run->memory->free);
    }
    for (int s = 0; s < STAGES && run->ending == END_DONE && h != 0; s++) {
        scalar end = s + 1 < STAGES ? t + substep_times[s + 1] * h : t + h;
        rattle(run, end, (BACKWARD ? -h : h) * substeps[s], y);
    }
}
