#include "measure/attractor/cycle.h"

#include <math.h>

#include "backend/firing_row.h"

enum { LEAST_COMPARED = 8 };

/* Shares of a state's range. A run that is more blurred than this could hide any motion. */
static const double repeat_share = 1e-4, largest_blur = 0.01;
/* A state that drifts steadily moves by cycle/count of its range, however small that is. */
static const double share_of_drift = 0.1;
/* A transient that alternates as it dies away nearly repeats after two firings. So every shorter
 * cycle must miss by far more, beyond the blur and even within it, and by a steady amount. */
static const double least_contrast = 100, least_blurred_contrast = 4, steady_share = 0.02;

typedef struct {
    const System *system;
    const LatestRows *firings;
    const Extent *extents;
} CycleSearch;

static double turn_of(const CycleSearch *search, size_t state)
{
    return search->system->states[state].angle ? 2 * M_PI : INFINITY;
}

static double share_of_range(const CycleSearch *search, size_t state, double gap)
{
    return gap == 0 ? 0 : gap / fmin(extent_span(search->extents[state]), turn_of(search, state));
}

/* The most that a state differs between some firings, from `first` back, and those `lag` before. */
static double mismatch(const CycleSearch *search, size_t lag, size_t first)
{
    size_t end = first + (2 * lag > LEAST_COMPARED ? 2 * lag : LEAST_COMPARED);
    double worst = 0;
    for (size_t back = first; back < end && back + lag < latest_count(search->firings); back++) {
        const double *later = latest_row(search->firings, back) + ROW_STATE;
        const double *earlier = latest_row(search->firings, back + lag) + ROW_STATE;
        for (size_t i = 0; i < search->system->dim; i++) {
            double gap = fabs(remainder(later[i] - earlier[i], turn_of(search, i)));
            worst = fmax(worst, share_of_range(search, i, gap));
        }
    }
    return worst;
}

/* The errors of whole steps make the motion itself wobble too, by about as much again. */
static double blur_of(const CycleSearch *search)
{
    double worst = 0;
    for (size_t back = 0; back < latest_count(search->firings) && back < LONGEST_CYCLE; back++) {
        const double *blur = latest_row(search->firings, back) + firing_blur_place(search->system);
        for (size_t i = 0; i < search->system->dim; i++)
            worst = fmax(worst, 2 * share_of_range(search, i, blur[i]));
    }
    return fmin(worst, largest_blur);
}

static bool misses_steadily(const CycleSearch *search, size_t lag, size_t cycle, double blur)
{
    size_t earlier = latest_count(search->firings) / 4 / cycle * cycle;
    double now = mismatch(search, lag, 0);
    return fabs(mismatch(search, lag, earlier) - now) <= steady_share * now + blur;
}

double cycle_of(const System *system, const LatestRows *firings, const Extent *extents)
{
    const CycleSearch search = {system, firings, extents};
    double blur = blur_of(&search), shorter = INFINITY;
    size_t nearest = 0; /* the shorter cycle that misses least */
    for (size_t cycle = 1; cycle <= LONGEST_CYCLE && 2 * cycle < firings->seen; cycle++) {
        double miss = mismatch(&search, cycle, 0);
        double drift = share_of_drift * (double)cycle / (double)firings->seen;
        if (miss <= fmin(repeat_share + blur, drift)) {
            bool stands_out = (miss - blur) * least_contrast <= shorter &&
                              miss * least_blurred_contrast <= shorter;
            return stands_out && (!nearest || misses_steadily(&search, nearest, cycle, blur))
                       ? (double)cycle
                       : NAN;
        }
        nearest = miss < shorter ? cycle : nearest;
        shorter = fmin(shorter, miss);
    }
    return NAN;
}
