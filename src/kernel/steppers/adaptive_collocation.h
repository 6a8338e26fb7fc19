/* Gauss collocation under a tolerance. A step solves for the slopes at the Gauss points, and makes
 * one more pass at the points of the Lobatto rule of the same order. That rule gives the result, so
 * the pass also serves as the iteration's last. The error has two parts:
 *
 *   gap    between the two rules. Their points interlace, and Lobatto's include both ends, so it
 *          shows a jump or a ripple that the stages miss, and whatever the solve has left.
 *   tail   what both rules share, such as all the error on a linear system. It is about the size of
 *          term 16 of the slopes' Legendre series, which is foreseen from how terms 1 to 7 fall. */
#include "steppers/stage_solve.h"

#define STEPPER_MEMORY
struct Memory {
    StageSlopes terms; /* of the slopes' Legendre series, in the latest step that was solved */
    scalar solved_h;   /* that step's length; 0 if there is none */
    real first[DIM];   /* the slope at the start of the step */
    double ideal_h;    /* the length that the last accepted step asked for */
};

/* A solve gains so much from a shorter step that caution costs next to nothing. So these are set
 * for few rejections, and a step's true error is mostly under a hundredth of the tolerance. */
#define TAIL_MARGIN 5.0
#define TERM_RATIO 0.2 /* about what a last term is, beside the one before */
#define SAFETY 0.7
#define SLOWEST_RATE 0.03 /* for two passes of the solve; past it, shorter steps are cheaper */
#define QUIET_GAP 0.1     /* squared: a smaller one is the solve's remainder, and no guide */
enum { MOST_GROWTH = 4 };

/* A first guess from the polynomial in memory. The step starts at `from` on that one's [-1, 1]. */
INLINE void predict(const struct Memory *memory, scalar from, scalar h, StageSlopes slopes)
{
    if (!(h < (scalar)(MOST_GROWTH + 1) * memory->solved_h)) {
        EACH(i, UNKNOWNS)
            EACH_GROUP(g)
                slopes[i][g] = stage_of(memory->first[UNKNOWN(i)]);
        return;
    }
    EACH_GROUP(g) {
        stage x = by_stage(gauss_times, g) * (h * (2 / memory->solved_h)) + from;
        stage legendre[STAGES] = {STAGE(of)(1), x};
        UNROLLED_FOR(int k = 2; k < STAGES; k++)
            legendre[k] = STAGE(muladd)(x * ((scalar)(2 * k - 1) / (scalar)k), legendre[k - 1],
                                        legendre[k - 2] * ((scalar)(1 - k) / (scalar)k));
        EACH(i, UNKNOWNS) {
            stage sum = stage_of(at_stage(memory->terms[i], 0));
            UNROLLED_FOR(int k = 1; k < STAGES; k++)
                sum = STAGE(muladd)(legendre[k], stage_of(at_stage(memory->terms[i], k)), sum);
            slopes[i][g] = sum;
        }
    }
}

/* Keeps the slopes' Legendre terms. Gives the squared tail in tolerances, and in `weights` what
 * turns an error in each state's weighted slopes into tolerances. */
INLINE double find_tail(RunState *run, scalar h, const real y[DIM], StageSlopes slopes,
                        double weights[DIM])
{
    double sum = 0;
    run->memory->solved_h = h;
    EACH(i, UNKNOWNS) {
        const int v = UNKNOWN(i);
        stage *terms = run->memory->terms[i];
        transform(terms, to_legendre, slopes[i]);
        real next = along(y[v], h, at_stage(terms, 0));
        double weight = weights[v] = (double)h / allowed_error(run, y[v], next);
#if SECOND_ORDER
        const int q = POSITION(i);
        weights[q] = (double)(h * h) / allowed_error(run, y[q], along(y[q], h / 2, y[v] + next));
        weight = greater(weight, weights[q] / 2);
#endif
        /* Terms go in pairs, since any one may be 0 by accident. The mean says nothing of how fast
         * they fall. */
        double top = square(weight * (double)at_stage(terms, STAGES - 1)) +
                     square(weight * TERM_RATIO * (double)at_stage(terms, STAGES - 2));
        double bulk = square(weight * (double)at_stage(terms, 1)) +
                      square(weight * (double)at_stage(terms, 2));
        double fall = top / (bulk + top + DBL_MIN); /* over 6 terms; 9 more reach term 16 */
        sum += top * fall * sqrt(fall);
    }
    return sum * (square(TAIL_MARGIN) / DIM);
}

/* Fills `means` with each state's mean slope by Lobatto's rule, and `last` with the slopes at the
 * end. Gives the squared gap in tolerances. */
INLINE double find_gap(RunState *run, scalar t, scalar h, const real y[DIM], StageSlopes slopes,
                       const double weights[DIM], real means[DIM], real last[UNKNOWNS])
{
    const Points lobatto = {lobatto_times, lobatto_once, lobatto_twice};
    StageSlopes checks;
    double sum = 0;
    slopes_at(run, lobatto, t, h, y, slopes, checks);
    EACH(i, UNKNOWNS) {
        const int v = UNKNOWN(i);
        const real first = run->memory->first[v];
        const stage *terms = run->memory->terms[i];
        stage rises[GROUPS]; /* so that the point at 0 drops out */
        last[i] = at_stage(checks[i], STAGES - 1);
        EACH_GROUP(g)
            rises[g] = checks[i][g] - first;
        means[v] = first + weighted_stages(lobatto_weights, rises);
        sum += square(weights[v] * (double)(means[v] - at_stage(terms, 0)));
#if SECOND_ORDER
        const int q = POSITION(i);
        EACH_GROUP(g)
            rises[g] *= 1 - by_stage(lobatto_times, g);
        real bend = first / 2 + weighted_stages(lobatto_weights, rises);
        means[q] = along(y[v], h, bend);
        real by_gauss = at_stage(terms, 0) / 2 - at_stage(terms, 1) * ((scalar)1 / 6);
        sum += square(weights[q] * (double)(bend - by_gauss));
#endif
    }
    return sum * (1.0 / DIM);
}

/* The factor that would bring a squared error to 1. */
INLINE double factor_for(double error)
{
    return rough_power(error, -0.5 / (ESTIMATE_ORDER + 1));
}

/* Where the steps are shrinking, the next is taken to shrink as much again (Gustafsson, 1994). */
INLINE double follow_trend(struct Memory *memory, double h, double factor)
{
    double trend = h * factor / memory->ideal_h;
    memory->ideal_h = h * factor;
    return factor * greater(lesser(trend, 1), 0.3);
}

INLINE void adapt(RunState *run, scalar *t, scalar end, scalar *h, real y[DIM])
{
    struct Memory *memory = run->memory;
    if (run->fresh) {
        rhs(run, *t, y, memory->first);
        memory->solved_h = 0;
        memory->ideal_h = DBL_MIN;
    }
    if (*h == 0)
        *h = choose_first_step(run, *t, end, y, memory->first);

    for (bool again = false;; again = true) {
        scalar next_t = step_end(*t, *h, end), taken = next_t - *t;
        StageSlopes slopes;
        predict(memory, again ? -1 : 1, taken, slopes);
        double rate = solve_stages(run, *t, taken, y, slopes), factor = 0.5, error = 2;
        real means[DIM] = {0}, last[UNKNOWNS] = {0};
        if (rate < 1) {
            double weights[DIM];
            error = find_tail(run, taken, y, slopes, weights);
            factor = lesser(SAFETY * factor_for(error), rough_power(rate / SLOWEST_RATE, -0.25));
            double gap = error <= 1 ? find_gap(run, *t, taken, y, slopes, weights, means, last) : 0;
            if (__builtin_expect(!(gap < QUIET_GAP), 0))
                factor = lesser(factor, factor_for(gap / QUIET_GAP));
            error += gap;
        }
        if (error <= 1) {
            factor = follow_trend(memory, (double)taken, factor);
            *h = taken * (scalar)lesser(factor, again ? 1 : MOST_GROWTH);
            *t = next_t;
            EACH(i, DIM)
                advance(run, y, i, taken, means[i]);
            EACH(i, UNKNOWNS)
                memory->first[UNKNOWN(i)] = last[i];
            return;
        }
        run->rejected++;
        if (!(rate < 1 && error < INFINITY))
            memory->solved_h = 0;
        *h = taken * (scalar)greater(lesser(factor, SAFETY), 0.2);
        if (step_underflows(*t, *h)) {
            run->ending = error < INFINITY ? END_STEP_UNDERFLOW : END_NOT_FINITE;
            return;
        }
    }
}
