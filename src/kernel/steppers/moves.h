/* Drifts and kicks for a system that is not separable, each either explicit or implicit. In a
 * CANONICAL kernel the velocities' slots hold momenta. */
#ifndef KERNEL_STEPPERS_MOVES_H
#define KERNEL_STEPPERS_MOVES_H

/* What a solve leaves keeps its sign from step to step, and a composition makes dozens a step. */
#define REMAINDER (EPSILON / 64)
#define NEGLIGIBLE EPSILON
#include "steppers/iteration.h"

/* Only a separable system can have groups of different sizes. */
#define PAIRS KICKED_COUNT

/* All of the system that depends on time and position alone, so that kicks need not repeat it. */
typedef struct {
    scalar t;
    real values[AT_LEAST_ONE(PLACED)];
} Placed;

INLINE void place(const RunState *run, scalar t, const real y[DIM], Placed *placed)
{
    placed->t = t;
    model_place(run->constants, run->sides, REAL(of)(t), y, NULL, placed->values);
}

INLINE void speeds(const RunState *run, const Placed *placed, const real y[DIM], real out[PAIRS])
{
    model_speed(run->constants, run->sides, REAL(of)(placed->t), y, placed->values, out);
}

INLINE void forces(const RunState *run, const Placed *placed, const real y[DIM], real out[PAIRS])
{
    model_force(run->constants, run->sides, REAL(of)(placed->t), y, placed->values, out);
}

typedef enum { DRIFT, KICK } Move;

INLINE int moved_state(Move move, int i)
{
    return move == KICK ? KICKED(i) : DRIFTED(i);
}

/* Moves by h times the slope here, and leaves that slope in `slope`. */
INLINE void move_explicitly(RunState *run, Move move, const Placed *placed, scalar h, real y[DIM],
                            real slope[PAIRS])
{
    if (move == KICK) {
        forces(run, placed, y, slope);
        run->evaluations += 1;
    } else {
        speeds(run, placed, y, slope);
    }
    EACH(i, PAIRS)
        advance(run, y, moved_state(move, i), h, slope[i]);
}

/* Moves by h times the slope at the point where the move ends, starting from the guess in `slope`.
 * A drift leaves `placed` at that point and the time t. */
INLINE void move_implicitly(RunState *run, Move move, Placed *placed, scalar t, scalar h,
                            real y[DIM], real slope[PAIRS])
{
    Iteration iteration = iteration_start(every_lane());
    real change, trial[DIM];
    copy_state(trial, y);
    if (move == DRIFT && SECOND_ORDER && !CANONICAL) { /* the speeds are the velocities */
        move_explicitly(run, DRIFT, placed, h, y, slope);
        place(run, t, y, placed);
        return;
    }
    do {
        real next[PAIRS], floors[DIM];
        size_floors(run, &iteration, t, h, y, floors);
        EACH(i, PAIRS)
            trial[moved_state(move, i)] = along(y[moved_state(move, i)], h, slope[i]);
        if (move == KICK) {
            forces(run, placed, trial, next);
        } else {
            place(run, t, trial, placed);
            speeds(run, placed, trial, next);
        }
        count_evaluations(run, &iteration, 1);
        change = REAL(of)(0);
        EACH(i, PAIRS) {
            int moved = moved_state(move, i);
            real size = REAL(abs)(y[moved]) + REAL(abs)(h * next[i]) + floors[moved];
            change = REAL(max)(REAL(abs)(h * (next[i] - slope[i])) / size, change);
            slope[i] = REAL(choose)(iteration.busy, next[i], slope[i]);
        }
    } while (iterate_again(&iteration, change));

    EACH(i, PAIRS)
        advance(run, y, moved_state(move, i), h, slope[i]);
    run->unsolved |= iteration.busy | (is_finite(y) == 0);
    if (move == DRIFT)
        place(run, t, y, placed);
}

#endif
