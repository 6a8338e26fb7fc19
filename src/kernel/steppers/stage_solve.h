/* Solves for the slopes F at a step's Gauss points, F = f(t + c h, y + h A F), by fixed-point
 * iteration and only as far as the tolerance asks. It has three forms, as collocation.h does:
 *
 *   first order    as above
 *   SECOND_ORDER   only the accelerations are unknown, and are integrated twice for the positions
 *   IN_PARTS       each pass renews the momenta first, and takes the speeds from the new ones */
#ifndef KERNEL_STEPPERS_STAGE_SOLVE_H
#define KERNEL_STEPPERS_STAGE_SOLVE_H

#include "steppers/tolerance.h"

#if SECOND_ORDER
#define UNKNOWNS DOF
#define UNKNOWN(i) VELOCITY(i)
#else
#define UNKNOWNS DIM
#define UNKNOWN(i) (i)
#endif

/* What a solve may be predicted to leave, in tolerances. It is the largest at any stage: the step's
 * result is left with some tens of times less. */
#define SOLVE_REMAINDER 2.0
/* A change of this many tolerances that no longer shrinks is rounding. */
#define SOLVE_NOISE 16.0
/* Changes can grow in the first passes of an iteration that then converges. */
enum { EARLY_PASSES = 5, MOST_PASSES = 16 + PRECISION_BITS / 2, PASSES_PER_WEIGHING = 8 };

typedef stage StageSlopes[UNKNOWNS][GROUPS];

/* Points in a step, as fractions of it, and the weights that integrate the stages' slopes once and
 * twice up to them. */
typedef struct {
    const scalar *times, *once, *twice;
} Points;

/* out = M values, where entry s of row `flip` of `matrix` is M[s][s ^ flip]. In that order, lanes
 * need only swap with their neighbours, which is quicker than sending each to all. */
INLINE void transform(stage out[GROUPS], const scalar *matrix, const stage values[GROUPS])
{
    EACH_GROUP(g) {
        stage sums[2] = {values[g], values[g]};
        UNROLLED_FOR(int flip = 0; flip < STAGES; flip++) {
            stage entries = by_stage(matrix + flip * STAGES, g), value = flipped(values, g, flip);
            int half = flip / (STAGES / 2);
            sums[half] = flip % (STAGES / 2) == 0 ? entries * value
                                                  : STAGE(muladd)(entries, value, sums[half]);
        }
        out[g] = sums[0] + sums[1];
    }
}

/* Puts unknown i's state at the points into `at`, and with it the position of a velocity. */
INLINE void integrate(Points points, scalar h, const real y[DIM], int i, const stage slopes[GROUPS],
                      StageStates at)
{
    const int v = UNKNOWN(i);
    stage sums[GROUPS];
#if !POSITIONS_SUFFICE
    transform(sums, points.once, slopes);
    EACH_GROUP(g)
        at[g][v] = STAGE(muladd)(stage_of(h), sums[g], stage_of(y[v]));
#endif
#if SECOND_ORDER
    const int q = POSITION(i);
    transform(sums, points.twice, slopes);
    EACH_GROUP(g) {
        stage coasted =
            STAGE(muladd)(by_stage(points.times, g), stage_of(h * y[v]), stage_of(y[q]));
        at[g][q] = STAGE(muladd)(stage_of(h * h), sums[g], coasted);
    }
#endif
}

/* One pass: the slopes at the points, on the path that the stages' slopes give. */
INLINE void slopes_at(RunState *run, Points points, scalar t, scalar h, const real y[DIM],
                      StageSlopes slopes, StageSlopes next)
{
    StageStates at;
    EACH(i, UNKNOWNS)
        integrate(points, h, y, i, slopes[i], at);
    EACH_GROUP(g) {
        stage time = by_stage(points.times, g) * h + t, out[DIM];
#if IN_PARTS
        stage placed[AT_LEAST_ONE(PLACED)];
        model_place(run->constants, run->sides, time, at[g], NULL, placed);
        model_force(run->constants, run->sides, time, at[g], placed, out);
        EACH(i, KICKED_COUNT)
            next[KICKED(i)][g] = out[i];
        model_speed(run->constants, run->sides, time, at[g], placed, out);
        EACH(i, DRIFTED_COUNT)
            next[DRIFTED(i)][g] = out[i];
#else
        model_stage_rhs(run->constants, run->sides, time, at[g], NULL, out);
        EACH(i, UNKNOWNS)
            next[i][g] = out[UNKNOWN(i)];
#endif
    }
    run->evaluations += STAGES;
}

#if IN_PARTS
/* The momenta in `at` are carried from pass to pass. */
INLINE void pass_in_parts(RunState *run, Points points, scalar t, scalar h, const real y[DIM],
                          StageStates at, StageSlopes slopes, StageSlopes next)
{
    stage placed[GROUPS][AT_LEAST_ONE(PLACED)], times[GROUPS], out[DIM];
    EACH(i, DRIFTED_COUNT)
        integrate(points, h, y, DRIFTED(i), slopes[DRIFTED(i)], at);
    EACH_GROUP(g) {
        times[g] = by_stage(points.times, g) * h + t;
        model_place(run->constants, run->sides, times[g], at[g], NULL, placed[g]);
        model_force(run->constants, run->sides, times[g], at[g], placed[g], out);
        EACH(i, KICKED_COUNT)
            next[KICKED(i)][g] = out[i];
    }
    EACH(i, KICKED_COUNT)
        integrate(points, h, y, KICKED(i), next[KICKED(i)], at);
    EACH_GROUP(g) {
        model_speed(run->constants, run->sides, times[g], at[g], placed[g], out);
        EACH(i, DRIFTED_COUNT)
            next[DRIFTED(i)][g] = out[i];
    }
    run->evaluations += STAGES;
}
#endif

/* What turns a change in each unknown's slopes into tolerances of the states that it moves. */
INLINE void weigh_changes(const Job *job, scalar h, const real y[DIM], StageSlopes slopes,
                          real weights[UNKNOWNS])
{
    EACH(i, UNKNOWNS) {
        double size = (double)(REAL(abs)(y[UNKNOWN(i)]) + h * REAL(abs)(at_stage(slopes[i], 3)));
        double allowed = job->solve_abs_tolerance + job->tolerance * size;
#if SECOND_ORDER
        size = (double)REAL(abs)(y[POSITION(i)]) + (double)h * size;
        allowed =
            lesser(allowed, (job->solve_abs_tolerance + job->tolerance * size) * (2 / (double)h));
#endif
        weights[i] = (real)lesser((double)h / allowed, LARGEST);
    }
}

/* Improves the guess in `slopes`. Gives the share of a change that outlasts two passes, 0 if too
 * few were made to tell, or 1 or more if the iteration does not converge. */
INLINE double solve_stages(RunState *run, scalar t, scalar h, const real y[DIM], StageSlopes slopes)
{
    const Points gauss = {gauss_times, gauss_once, gauss_twice};
    real weights[UNKNOWNS] = {0};
    double last = 0, before = 0;
#if IN_PARTS
    StageStates at;
    EACH(i, KICKED_COUNT)
        integrate(gauss, h, y, KICKED(i), slopes[KICKED(i)], at);
#endif
    for (int pass = 0; pass < MOST_PASSES; pass++) {
        StageSlopes next;
#if IN_PARTS
        pass_in_parts(run, gauss, t, h, y, at, slopes, next);
#else
        slopes_at(run, gauss, t, h, y, slopes, next);
#endif
        /* Sizes hardly change, but for those of states that start at 0. */
        if (pass % PASSES_PER_WEIGHING == 0)
            weigh_changes(run->job, h, y, next, weights);
        stage worst = STAGE(of)(0);
        EACH(i, UNKNOWNS) {
            stage moved = STAGE(of)(0);
            EACH_GROUP(g) {
                moved = STAGE(max)(STAGE(abs)(next[i][g] - slopes[i][g]), moved);
                slopes[i][g] = next[i][g];
            }
            worst = STAGE(max)(moved * stage_of(weights[i]), worst);
        }
        /* What is left is about the change times the rate: take the slower of the last two. */
        double change = (double)largest_stage(worst);
        if (change <= SOLVE_REMAINDER || (change * change < SOLVE_REMAINDER * last &&
                                          (pass < 2 || change * last < SOLVE_REMAINDER * before)))
            return pass < EARLY_PASSES ? 0 : change / before;
        if (pass >= EARLY_PASSES && change >= before)
            return change <= SOLVE_NOISE ? 0 : 1;
        before = last;
        last = change;
    }
    return 1;
}

#endif
