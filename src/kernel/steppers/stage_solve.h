/* Solves for the slopes F at a step's Gauss points, F = f(t + c h, y + h A F), by fixed-point
 * iteration and only as far as the tolerance asks. It has collocation.h's three forms and one more:
 *
 *   first order     as above
 *   SECOND_ORDER    only the accelerations are unknown, and are integrated twice for the positions
 *   IN_PARTS        each pass renews the momenta first, and takes the speeds from the new ones
 *   DIFFERENTIATED  it solves y'' = df/dt in place of y' = f, so a pass gains two powers of h
 *
 * "Slopes" are the unknowns, whichever derivative they are. */
#ifndef KERNEL_STEPPERS_STAGE_SOLVE_H
#define KERNEL_STEPPERS_STAGE_SOLVE_H

#include "steppers/rough_log.h"
#include "steppers/tolerance.h"

#if SECOND_ORDER
#define UNKNOWNS DOF
#define UNKNOWN(i) VELOCITY(i)
#else
#define UNKNOWNS DIM
#define UNKNOWN(i) (i)
#endif

/* What a solve may be predicted to leave, in tolerances. It is the largest at a stage: the step's
 * result is left with some tens of times less. */
#define SOLVE_REMAINDER 2.0
/* A change of this many tolerances that no longer shrinks is rounding. */
#define SOLVE_NOISE 16.0
/* A wave in the slopes over a step is about this many times smaller once it is integrated. */
#define SMOOTHING 16.0
/* Changes can grow in the first passes of an iteration that then converges. */
enum { EARLY_PASSES = 5, MOST_PASSES = 16 + PRECISION_BITS / 2, PASSES_PER_WEIGHING = 8 };

typedef stage StageSlopes[UNKNOWNS][GROUPS];

/* A step that is being tried. */
typedef struct {
    scalar t, h;
    const real *y, *first; /* the state at t, and its rates */
} TriedStep;

/* Points in a step, as fractions of it, and the weights that integrate the stages' slopes once and
 * twice up to them. */
typedef struct {
    const scalar *times, *once, *twice;
} Points;

/* out = M values, where entry s of row `flip` of `matrix` is M[s][s ^ flip]. In that order, lanes
 * need only swap with their neighbours, which is quicker than sending each to all. */
INLINE void transform(stage out[GROUPS], const scalar *matrix, const stage values[GROUPS])
{
    stage sums[2][GROUPS];
    EACH_ENTRY(g, k) {
        const int half = k % 2, flip = half * (STAGES / 2) + k / 2;
        stage entries = by_stage(matrix + flip * STAGES, g), value = flipped(values, g, flip);
        sums[half][g] = k < 2 ? entries * value : STAGE(muladd)(entries, value, sums[half][g]);
    }
    EACH_GROUP(g)
        out[g] = sums[0][g] + sums[1][g];
}

/* Puts unknown i's state at the points into `at`, and with it the position of a velocity. */
INLINE void integrate(Points points, TriedStep step, int i, const stage slopes[GROUPS],
                      StageStates at)
{
    const int v = UNKNOWN(i);
    const scalar h = step.h;
    stage sums[GROUPS];
#if !POSITIONS_SUFFICE && !DIFFERENTIATED
    transform(sums, points.once, slopes);
    EACH_GROUP(g)
        at[g][v] = STAGE(muladd)(stage_of(h), sums[g], stage_of(step.y[v]));
#endif
#if SECOND_ORDER || DIFFERENTIATED
    const int q = DIFFERENTIATED ? v : POSITION(i);
    const real speed = DIFFERENTIATED ? step.first[v] : step.y[v];
    transform(sums, points.twice, slopes);
    EACH_GROUP(g) {
        stage coasted =
            STAGE(muladd)(by_stage(points.times, g), stage_of(h * speed), stage_of(step.y[q]));
        at[g][q] = STAGE(muladd)(stage_of(h * h), sums[g], coasted);
    }
#endif
}

INLINE stage times_of(Points points, TriedStep step, int group)
{
    return by_stage(points.times, group) * step.h + step.t;
}

/* Call it before the first pass over these points. */
INLINE void put_forcing(const RunState *run, Points points, TriedStep step, StageStates at)
{
#ifdef STAGE_FORCINGS
    EACH_GROUP(g)
        model_forcing(run->constants, run->sides, times_of(points, step, g), NULL, NULL,
                      at[g] + DIM);
#else
    (void)run, (void)points, (void)step, (void)at;
#endif
}

/* The unknowns' rates at the points, on the path that the stages' slopes give. */
INLINE void rates_at(RunState *run, Points points, TriedStep step, StageStates at,
                     StageSlopes slopes, StageSlopes rates)
{
    EACH(i, UNKNOWNS)
        integrate(points, step, i, slopes[i], at);
    EACH_GROUP(g) {
        stage time = times_of(points, step, g), out[DIM];
#if IN_PARTS
        stage placed[AT_LEAST_ONE(PLACED)];
        model_place(run->constants, run->sides, time, at[g], NULL, placed);
        model_force(run->constants, run->sides, time, at[g], placed, out);
        EACH(i, KICKED_COUNT)
            rates[KICKED(i)][g] = out[i];
        model_speed(run->constants, run->sides, time, at[g], placed, out);
        EACH(i, DRIFTED_COUNT)
            rates[DRIFTED(i)][g] = out[i];
#else
        model_stage_rhs(run->constants, run->sides, time, at[g], NULL, out);
        EACH(i, UNKNOWNS)
            rates[i][g] = out[UNKNOWN(i)];
#endif
    }
    run->evaluations += STAGES;
}

/* One pass. IN_PARTS, the momenta in `at` are carried from pass to pass. */
INLINE void next_slopes(RunState *run, Points points, TriedStep step, StageStates at,
                        StageSlopes slopes, StageSlopes next)
{
#if IN_PARTS
    stage placed[GROUPS][AT_LEAST_ONE(PLACED)], out[DIM];
    EACH(i, DRIFTED_COUNT)
        integrate(points, step, DRIFTED(i), slopes[DRIFTED(i)], at);
    EACH_GROUP(g) {
        stage time = times_of(points, step, g);
        model_place(run->constants, run->sides, time, at[g], NULL, placed[g]);
        model_force(run->constants, run->sides, time, at[g], placed[g], out);
        EACH(i, KICKED_COUNT)
            next[KICKED(i)][g] = out[i];
    }
    EACH(i, KICKED_COUNT)
        integrate(points, step, KICKED(i), next[KICKED(i)], at);
    EACH_GROUP(g) {
        model_speed(run->constants, run->sides, times_of(points, step, g), at[g], placed[g], out);
        EACH(i, DRIFTED_COUNT)
            next[DRIFTED(i)][g] = out[i];
    }
    run->evaluations += STAGES;
#elif DIFFERENTIATED
    EACH(i, DIM)
        integrate(points, step, i, slopes[i], at);
    EACH_GROUP(g) {
        stage out[DIM];
        model_second_rates(run->constants, run->sides, times_of(points, step, g), at[g], NULL, out);
        EACH(i, DIM)
            next[i][g] = out[i];
    }
    run->evaluations += (tally)2 * STAGES; /* the rates, and theirs */
#else
    rates_at(run, points, step, at, slopes, next);
#endif
}

/* About the mean rate of unknown i's state, given a slope from the middle of the step. */
INLINE real mean_rate(TriedStep step, int i, real slope)
{
    return DIFFERENTIATED ? along(step.first[i], step.h / 2, slope) : slope;
}

/* What turns a change in each unknown's slopes into tolerances of the states that it moves. */
INLINE void weigh_changes(const Job *job, TriedStep step, StageSlopes slopes,
                          real weights[UNKNOWNS])
{
    const double h = (double)step.h;
    EACH(i, UNKNOWNS) {
        real rate = mean_rate(step, i, at_stage(slopes[i], 3));
        double size = (double)(REAL(abs)(step.y[UNKNOWN(i)]) + step.h * REAL(abs)(rate));
        double allowed = job->solve_abs_tolerance + job->tolerance * size;
#if SECOND_ORDER
        size = (double)REAL(abs)(step.y[POSITION(i)]) + h * size;
        allowed = lesser(allowed, (job->solve_abs_tolerance + job->tolerance * size) * (2 / h));
#elif DIFFERENTIATED
        allowed *= SMOOTHING / h;
#endif
        weights[i] = (real)lesser(h / allowed, LARGEST);
    }
}

/* The largest weighted change in the step's second half, to which one in the first is passed on. */
INLINE double largest_change(StageSlopes slopes, StageSlopes next, const real weights[UNKNOWNS])
{
    stage worst = STAGE(of)(0);
    EACH(i, UNKNOWNS)
        UNROLLED_FOR(int g = GROUPS / 2; g < GROUPS; g++)
            worst = STAGE(max)(STAGE(abs)(next[i][g] - slopes[i][g]) * stage_of(weights[i]), worst);
#if PACK_LANES == STAGES
    worst = __builtin_shufflevector(worst, worst, 4, 5, 6, 7, 4, 5, 6, 7);
#endif
    return (double)largest_stage(worst);
}

/* Improves the guess in `slopes`. Gives the log of the share of a change that outlasts two passes:
 * that of 0 if too few were made to tell, and not below 0 if the iteration does not converge. */
INLINE RoughLog solve_stages(RunState *run, TriedStep step, StageSlopes slopes)
{
    const Points gauss = {gauss_times, gauss_once, gauss_twice};
    real weights[UNKNOWNS] = {0};
    /* From a flat guess, the slow motions' quick gains would hide a fast one's slow gains. A side
     * step starts so, and has no gap to catch that. */
    const double foreseen = run->fresh ? 0 : SOLVE_REMAINDER;
    double last = 0, before = 0;
    StageStates at;
    put_forcing(run, gauss, step, at);
#if IN_PARTS
    EACH(i, KICKED_COUNT)
        integrate(gauss, step, KICKED(i), slopes[KICKED(i)], at);
#endif
    for (int pass = 0; pass < MOST_PASSES; pass++) {
        StageSlopes next;
        next_slopes(run, gauss, step, at, slopes, next);
        /* Sizes hardly change, but for those of states that start at 0. */
        if (pass % PASSES_PER_WEIGHING == 0)
            weigh_changes(run->job, step, next, weights);
        double change = largest_change(slopes, next, weights);
        EACH(i, UNKNOWNS)
            EACH_GROUP(g)
                slopes[i][g] = next[i][g];
        /* What is left is about the change times the rate: take the slower of the last two. */
        if (change <= SOLVE_REMAINDER ||
            (change * change < foreseen * last && (pass < 2 || change * last < foreseen * before)))
            return pass < EARLY_PASSES ? LOG_OF_ZERO : log_of(change) - log_of(before);
        if (pass >= EARLY_PASSES && change >= before)
            return change <= SOLVE_NOISE ? LOG_OF_ZERO : 0;
        before = last;
        last = change;
    }
    return 0;
}

#endif
