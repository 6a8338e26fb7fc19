/* Taylor's method, with Jorba and Zou's (2005) choice of order and step. That choice reads the last
 * two terms, which a series with gaps leaves at 0, so every step is checked by its defect.
 * series[n][node] is term n of a node of the expression graph; the states come first. */
#include "steppers/tolerance.h"

enum { HIGHEST_ORDER = 44 };
typedef real SeriesTerms[HIGHEST_ORDER + 1][SERIES_NODES];
#define SCRATCH_BYTES sizeof(SeriesTerms)

#define STEPPER_MEMORY
struct Memory {
    int order;
    double safety;
};

INLINE void expand(RunState *run, scalar t, const real y[DIM], real series[][SERIES_NODES],
                   int order)
{
    model_series_start(run->constants, run->sides, t, y, NULL, series[0]);
    for (int n = 1; n <= order; n++) {
        scalar inverse = (scalar)1 / (scalar)n;
        EACH(i, DIM)
            series[n][i] = series[n - 1][SLOPE_NODE(i)] * inverse;
        if (n < order)
            model_series_next(run->sides, n, inverse, series);
    }
    run->evaluations += (tally)order; /* one pass over the graph for each term */
}

/* The mean slope of the polynomial p over [0, h], and the scaled size of the error that its defect
 * |p'(h) - f(p(h))| implies. */
INLINE double check_step(RunState *run, scalar t, scalar h, const real y[DIM],
                         real series[][SERIES_NODES], int order, real mean[DIM])
{
    real next[DIM], slope[DIM] = {0}, true_slope[DIM];
    EACH(i, DIM)
        mean[i] = 0;
    for (int n = order; n >= 1; n--)
        EACH(i, DIM) {
            mean[i] = along(series[n][i], h, mean[i]);
            slope[i] = along((scalar)n * series[n][i], h, slope[i]);
        }
    EACH(i, DIM)
        next[i] = along(y[i], h, mean[i]);
    rhs(run, t + h, next, true_slope);

    /* A smooth defect grows as h^order; one past an unlocated switch can fill the whole step. */
    double reach = (double)h / (SWITCHES && !LOCATE_EVENTS ? 1 : order + 1), sum = 0;
    EACH(i, DIM)
        sum +=
            square(reach * (double)(slope[i] - true_slope[i]) / allowed_error(run, y[i], next[i]));
    return sqrt(sum / DIM);
}

/* The step at which the last two terms are as large as the tolerance allows. */
INLINE double step_from_terms(const RunState *run, const real y[DIM], real series[][SERIES_NODES],
                              int order)
{
    double last = 0, before = 0;
    EACH(i, DIM) {
        double weight = 1 / allowed_error(run, y[i], y[i]);
        last = greater(weight * fabs((double)series[order][i]), last);
        before = greater(weight * fabs((double)series[order - 1][i]), before);
    }
    return exp(-fmax(log(last) / order, log(before) / (order - 1)));
}

INLINE void adapt(RunState *run, scalar *t, scalar end, scalar *h, real y[DIM])
{
    struct Memory *memory = run->memory;
    if (!memory->order) {
        memory->order = (int)fmax(3, fmin(HIGHEST_ORDER, ceil(1 - log(run->job->tolerance) / 2)));
        memory->safety = exp(-0.7 / (memory->order - 1)) * 0.85;
    }
    int order = memory->order;
    real(*series)[SERIES_NODES] = run->job->scratch;
    expand(run, *t, y, series, order);

    scalar wanted = (scalar)(memory->safety * step_from_terms(run, y, series, order));
    if (*h > 0 && wanted > *h)
        wanted = *h;
    bool trusted = *h > 0 && wanted < *h;
    for (;;) {
        if (step_underflows(*t, wanted) && *t + wanted < end) {
            run->ending = is_finite(series[order]) ? END_STEP_UNDERFLOW : END_NOT_FINITE;
            return;
        }
        scalar next_t = step_end(*t, wanted, end), taken = next_t - *t;
        real mean[DIM];
        /* A step that the terms did not limit could hide a whole pulse: look inside it too. */
        double error =
            trusted ? 0 : check_step(run, *t, taken * (scalar)0.618, y, series, order, mean);
        error += check_step(run, *t, taken, y, series, order, mean);
        if (error <= 1) {
            EACH(i, DIM)
                advance(run, y, i, taken, mean[i]);
            *t = next_t;
            *h = 10 * taken;
            return;
        }
        run->rejected++;
        wanted = taken * (scalar)fmin(0.7, fmax(0.1, 0.9 * pow(error, -1.0 / (order + 1))));
    }
}
