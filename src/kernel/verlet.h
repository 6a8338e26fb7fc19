/* Compositions of the generalised Verlet step, for forces that depend on velocity (Hairer, Lubich
 * and Wanner, Geometric Numerical Integration, VI.3). It is implicit, symmetric and of order 2.
 * In a CANONICAL kernel the velocities' slots hold momenta, and it is symplectic as well.
 * Where forces do not depend on velocity, the same methods run through splitting.h. */

/* What a solve leaves keeps its sign from step to step, and a composition makes dozens a step. */
#define REMAINDER (EPSILON / 64)
#include "iteration.h"

/* All of the system that depends on time and position alone, so that kicks need not repeat it. */
typedef struct {
    scalar t;
    real values[AT_LEAST_ONE(PLACED)];
} Placed;

INLINE void place(const Run *run, scalar t, const real y[DIM], Placed *placed)
{
    placed->t = t;
    model_place(run->constants, run->sides, REAL(of)(t), y, NULL, placed->values);
}

INLINE void speeds(const Run *run, const Placed *placed, const real y[DIM], real out[DOF])
{
    model_speed(run->constants, run->sides, REAL(of)(placed->t), y, placed->values, out);
}

INLINE void forces(const Run *run, const Placed *placed, const real y[DIM], real out[DOF])
{
    model_force(run->constants, run->sides, REAL(of)(placed->t), y, placed->values, out);
}

typedef enum { DRIFT, KICK } Move;

INLINE int moved_state(Move move, int i)
{
    return move == KICK ? VELOCITY(i) : POSITION(i);
}

/* Moves by h times the slope here, and leaves that slope in `slope`. */
INLINE void move_explicitly(Run *run, Move move, const Placed *placed, scalar h, real y[DIM],
                            real slope[DOF])
{
    if (move == KICK) {
        forces(run, placed, y, slope);
        run->evaluations += 1;
    } else {
        speeds(run, placed, y, slope);
    }
    EACH(i, DOF)
        advance(run, y, moved_state(move, i), h, slope[i]);
}

/* Moves by h times the slope at the point where the move ends, starting from the guess in `slope`.
 * A drift leaves `placed` at that point and the time t. */
INLINE void move_implicitly(Run *run, Move move, Placed *placed, scalar t, scalar h, real y[DIM],
                            real slope[DOF])
{
    Iteration iteration = iteration_start(every_lane());
    real change, trial[DIM];
    copy_state(trial, y);
    if (move == DRIFT && !CANONICAL) { /* the speeds are the velocities, wherever it ends */
        move_explicitly(run, DRIFT, placed, h, y, slope);
        place(run, t, y, placed);
        return;
    }
    do {
        real next[DOF], floor = size_floor(&iteration, y);
        EACH(i, DOF)
            trial[moved_state(move, i)] = along(y[moved_state(move, i)], h, slope[i]);
        if (move == KICK) {
            forces(run, placed, trial, next);
        } else {
            place(run, t, trial, placed);
            speeds(run, placed, trial, next);
        }
        count_evaluations(run, &iteration, 1);
        change = REAL(of)(0);
        EACH(i, DOF) {
            real size = REAL(abs)(y[moved_state(move, i)]) + REAL(abs)(h * next[i]) + floor;
            change = REAL(max)(REAL(abs)(h * (next[i] - slope[i])) / size, change);
            slope[i] = REAL(choose)(iteration.busy, next[i], slope[i]);
        }
    } while (iterate_again(&iteration, change));

    EACH(i, DOF)
        advance(run, y, moved_state(move, i), h, slope[i]);
    run->unsolved |= iteration.busy | (is_finite(y) == 0);
    if (move == DRIFT)
        place(run, t, y, placed);
}

#define STEPPER_MEMORY
struct Memory {
    Placed placed;
    real force[DOF], speed[DOF]; /* the latest ones: guesses for the next solve */
};

INLINE void step(Run *run, scalar t, scalar h, real y[DIM])
{
    struct Memory *memory = run->memory;
    Placed *placed = &memory->placed;
    if (run->fresh) {
        *memory = (struct Memory){.placed.t = t};
        place(run, t, y, placed);
    }
    for (int s = 0; s < STAGES; s++) {
        scalar half = substeps[s] * h / 2, start = t + substep_times[s] * h;
        if (DRIFT_FIRST) {
            move_implicitly(run, DRIFT, placed, start + half, half, y, memory->speed);
            move_explicitly(run, KICK, placed, half, y, memory->force);
            move_implicitly(run, KICK, placed, start + half, half, y, memory->force);
            move_explicitly(run, DRIFT, placed, half, y, memory->speed);
        } else {
            move_implicitly(run, KICK, placed, start, half, y, memory->force);
            move_explicitly(run, DRIFT, placed, half, y, memory->speed);
            move_implicitly(run, DRIFT, placed, start + 2 * half, half, y, memory->speed);
            move_explicitly(run, KICK, placed, half, y, memory->force);
        }
    }
}
