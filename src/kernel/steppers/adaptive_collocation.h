/* Gauss collocation under a tolerance. A step solves for the slopes at the Gauss points, and makes
 * one more pass at the points of the Lobatto rule of the same order. That rule gives the result, so
 * the pass also serves as the iteration's last. The error has two parts:
 *
 *   gap    between the two rules. Their points interlace, and Lobatto's include both ends, so it
 *          shows a jump or a ripple that the stages miss, and whatever the solve has left.
 *   tail   what both rules share, such as all the error on a linear system. It is about the size of
 *          term 16 of the slopes' Legendre series, which is foreseen from how terms 1 to 7 fall.
 *
 * Each is that of the worst state, in tolerances. The next step waits for them, so they are kept as
 * rough logarithms. */
#include "steppers/stage_solve.h"

#define STEPPER_MEMORY
struct Memory {
    StageSlopes terms; /* of the slopes' Legendre series, in the latest step that was solved */
    scalar solved_h;   /* that step's length; 0 if there is none */
    real first[DIM];   /* the slope at the start of the step */
    RoughLog ideal_h;  /* the length that the last accepted step asked for */
};

/* A solve gains so much from a shorter step that caution costs next to nothing. So these are set
 * for few rejections, and a step's true error is mostly under a hundredth of the tolerance. */
#define TAIL_MARGIN 2.0
#define TERM_RATIO 0.2 /* about what a last term is, beside the one before */
#define SAFETY 0.7
#define SLOWEST_RATE 0.03 /* for two passes of the solve; past it, shorter steps are cheaper */
#define QUIET_GAP 0.5     /* a smaller one is the solve's remainder, and no guide */
enum { MOST_GROWTH = 4 };

/* A first guess from the polynomial in memory. The step starts at `from` on that one's [-1, 1]. */
INLINE void predict(const struct Memory *memory, scalar from, scalar h, StageSlopes slopes)
{
    if (!(h < (scalar)(MOST_GROWTH + 1) * memory->solved_h)) {
        EACH(i, UNKNOWNS)
            EACH_GROUP(g)
                slopes[i][g] = stage_of(DIFFERENTIATED ? 0 : memory->first[UNKNOWN(i)]);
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

/* Keeps the slopes' Legendre terms. Gives the tail, and in `weights` what turns an error in each
 * state's weighted rates into tolerances. */
INLINE RoughLog find_tail(RunState *run, TriedStep step, StageSlopes slopes, RoughLog weights[DIM])
{
    const real *y = step.y;
    const RoughLog length = log_of((double)step.h);
    RoughLog tail = LOG_OF_ZERO;
    run->memory->solved_h = step.h;
    EACH(i, UNKNOWNS) {
        const int v = UNKNOWN(i);
        stage *terms = run->memory->terms[i];
        transform(terms, to_legendre, slopes[i]);
        real next = along(y[v], step.h, mean_rate(step, i, at_stage(terms, 0)));
        RoughLog weight = weights[v] = length - log_of(allowed_error(run, y[v], next));
#if SECOND_ORDER
        const int q = POSITION(i);
        next = along(y[q], step.h / 2, y[v] + next);
        weights[q] = 2 * length - log_of(allowed_error(run, y[q], next));
        weight = greater_log(weight, weights[q] - log_of(2));
#elif DIFFERENTIATED
        weight += length - log_of(SMOOTHING);
#endif
        /* Terms go in pairs, since any one may be 0 by accident. The mean says nothing of how fast
         * they fall. */
        real top = along(REAL(abs)(at_stage(terms, STAGES - 1)), (scalar)TERM_RATIO,
                         REAL(abs)(at_stage(terms, STAGES - 2)));
        real bulk = REAL(abs)(at_stage(terms, 1)) + REAL(abs)(at_stage(terms, 2));
        RoughLog size = log_of_error((double)top);
        RoughLog fall =
            greater_log(log_of((double)bulk) - size, 0); /* over 6 terms, and 9 remain */
        tail = greater_log(tail, weight + size - (fall + (fall >> 1)));
    }
    return tail + log_of(TAIL_MARGIN);
}

/* The slopes integrated twice, over a step of 1. */
INLINE real twice_by_gauss(const stage terms[GROUPS])
{
    return at_stage(terms, 0) / 2 - at_stage(terms, 1) * ((scalar)1 / 6);
}

/* Fills `means` with each state's mean rate by Lobatto's rule, and `last` with the rates at the
 * end. Gives the gap. */
INLINE RoughLog find_gap(RunState *run, TriedStep step, StageSlopes slopes,
                         const RoughLog weights[DIM], real means[DIM], real last[UNKNOWNS])
{
    const Points lobatto = {lobatto_times, lobatto_once, lobatto_twice};
    StageSlopes checks;
    StageStates at;
    RoughLog gap = LOG_OF_ZERO;
    if (!DIFFERENTIATED) /* there, the forcing is that of the second rates */
        put_forcing(run, lobatto, step, at);
    rates_at(run, lobatto, step, at, slopes, checks);
    EACH(i, UNKNOWNS) {
        const int v = UNKNOWN(i);
        const real first = step.first[v];
        const stage *terms = run->memory->terms[i];
        stage rises[GROUPS]; /* so that the point at 0 drops out */
        last[i] = at_stage(checks[i], STAGES - 1);
        EACH_GROUP(g)
            rises[g] = checks[i][g] - first;
        real rise = weighted_stages(lobatto_weights, rises);
        means[v] = first + rise;
        real miss =
            DIFFERENTIATED ? rise - step.h * twice_by_gauss(terms) : means[v] - at_stage(terms, 0);
        gap = greater_log(gap, weights[v] + log_of_error((double)miss));
#if SECOND_ORDER
        const int q = POSITION(i);
        EACH_GROUP(g)
            rises[g] *= 1 - by_stage(lobatto_times, g);
        real bend = first / 2 + weighted_stages(lobatto_weights, rises);
        means[q] = along(step.y[v], step.h, bend);
        gap = greater_log(gap, weights[q] + log_of_error((double)(bend - twice_by_gauss(terms))));
#endif
    }
    return gap;
}

/* The factor that would bring an error to 1. */
INLINE RoughLog factor_for(RoughLog error)
{
    return -error / (ESTIMATE_ORDER + 1);
}

/* Where the steps are shrinking, the next is taken to shrink as much again (Gustafsson, 1994). */
INLINE RoughLog follow_trend(struct Memory *memory, RoughLog h, RoughLog factor)
{
    RoughLog trend = h + factor - memory->ideal_h;
    memory->ideal_h = h + factor;
    return factor + greater_log(lesser_log(trend, 0), log_of(0.3));
}

OUTLINE bool has_finite_rates(const real *constants, const scalar *sides, scalar t,
                              const real y[DIM])
{
    real rates[DIM];
    model_rhs(constants, sides, t, y, NULL, rates);
    return is_finite(y) && is_finite(rates);
}

/* An iteration that diverges can overflow by itself. This tells whether the equations do. */
INLINE bool is_finite_ahead(RunState *run, TriedStep step)
{
    real ahead[DIM];
    EACH(i, DIM)
        ahead[i] = along(step.y[i], step.h, step.first[i]);
    run->evaluations += 1;
    return has_finite_rates(run->constants, run->sides, step.t + step.h, ahead);
}

INLINE void adapt(RunState *run, scalar *t, scalar end, scalar *h, real y[DIM])
{
    struct Memory *memory = run->memory;
    /* The last step's rates at its end are a little off, which matters if they set the path. */
    if (run->fresh || DIFFERENTIATED)
        rhs(run, *t, y, memory->first);
    if (run->fresh) {
        memory->solved_h = 0;
        memory->ideal_h = LOG_OF_ZERO;
    }
    if (*h == 0)
        *h = choose_first_step(run, *t, end, y, memory->first);

    for (bool again = false;; again = true) {
        const scalar next_t = step_end(*t, *h, end);
        const TriedStep step = {*t, next_t - *t, y, memory->first};
        StageSlopes slopes;
        predict(memory, again ? -1 : 1, step.h, slopes);
        RoughLog rate = solve_stages(run, step, slopes), factor = log_of(0.5), error = log_of(2);
        real means[DIM] = {0}, last[UNKNOWNS] = {0};
        if (rate < 0) {
            RoughLog weights[DIM], gap = LOG_OF_ZERO;
            error = find_tail(run, step, slopes, weights);
            factor =
                lesser_log(log_of(SAFETY) + factor_for(error), (log_of(SLOWEST_RATE) - rate) / 4);
            if (error <= 0)
                gap = find_gap(run, step, slopes, weights, means, last);
            if (__builtin_expect(gap > log_of(QUIET_GAP), 0))
                factor = lesser_log(factor, factor_for(gap - log_of(QUIET_GAP)));
            error = greater_log(error, gap);
        }
        if (error <= 0) {
            factor = follow_trend(memory, log_of((double)step.h), factor);
            *h = step.h * (scalar)from_log(lesser_log(factor, again ? 0 : log_of(MOST_GROWTH)));
            *t = next_t;
            EACH(i, DIM)
                advance(run, y, i, step.h, means[i]);
            EACH(i, UNKNOWNS)
                memory->first[UNKNOWN(i)] = last[i];
            return;
        }
        run->rejected++;
        bool finite = error < LOG_OF_INFINITY / 2;
        if (rate >= 0 || !finite)
            memory->solved_h = 0;
        *h =
            step.h * (scalar)from_log(greater_log(lesser_log(factor, log_of(SAFETY)), log_of(0.2)));
        if (step_underflows(*t, *h)) {
            run->ending =
                finite || is_finite_ahead(run, step) ? END_STEP_UNDERFLOW : END_NOT_FINITE;
            return;
        }
    }
}
