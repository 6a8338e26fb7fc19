#include "measure/lyapunov/estimate.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_statistics_double.h>

#include "measure/rows.h"

enum { BLOCKS = 20, SHORTEST_TRANSIENT = GROWTH_MARKS / 10, LONGEST_TRANSIENT = GROWTH_MARKS / 2 };

/* Growth is given here by its logarithm. */

/* Regular motions part like t, or at most t^2: a hundredfold after the first tenth of a run. This
 * is that, and a factor of 3 to spare. */
static const double regular_growth = 5.7;
/* 1e12. Its own errors would throw a run off an unstable regular motion before this. */
static const double chaotic_growth = 27.6;
/* A longer transient is believed if leaving it out narrows the interval by this factor. */
static const double narrowing = 2;
/* A motion that turns less often than this has hardly had the chance to be chaotic. */
static const double fewest_turns = 40;
/* A motion is blowing up if a range grows tenfold in the second half. Differences may then grow
 * faster still, but not this many times faster. */
static const double least_swelling = M_LN10, most_over_swelling = 4;
/* A motion keeps still in a direction if it covers less than this share of the scale. */
static const double still = 1e-6;
/* An adaptive run chooses its steps for the motion, and its neighbours repeat them. Their errors
 * of about the tolerance in each step can part them by up to this times its square root,
 * if the motion is sheared. */
static const double repeated_step_error = 10;
/* While a tangent shrinks deeply, its rounding errors may grow as much, and overtake it. They can
 * add no more than the digits of a double. A rough leg may start a regular growth afresh. */
static const double growth_in_a_dip = 36;

static double smoothed(const TangentGrowth *tangent, int mark, int width)
{
    return gsl_stats_mean(tangent->logs + mark + 1 - width, 1, (size_t)width);
}

/* Of the growth from `from` to the end: the half-width of its 95% interval, by batch means. The
 * growth is a random walk with a jitter on top. The jitter counts only at the two ends, and not in
 * every block, so the blocks' edges are smoothed. That shortens the walk in each by `lost`. */
static double scatter_of(const TangentGrowth *tangent, int from)
{
    int length = (GROWTH_MARKS - from) / BLOCKS, width = length / 3;
    double blocks[BLOCKS], jitter[GROWTH_MARKS], lost = (width - 1.0 / width) / 3;
    for (int i = 0; i < BLOCKS; i++)
        blocks[i] = smoothed(tangent, from + (i + 1) * length, width) -
                    smoothed(tangent, from + i * length, width);
    size_t count = 0;
    for (int mark = from + 1; mark <= GROWTH_MARKS; mark++)
        jitter[count++] = tangent->logs[mark] - smoothed(tangent, mark, width);
    double walk = BLOCKS * gsl_stats_variance(blocks, 1, BLOCKS) * length / (length - lost);
    return gsl_cdf_tdist_Pinv(0.975, BLOCKS - 1) *
           sqrt(walk + 2 * gsl_stats_variance(jitter, 1, count));
}

/* Per mark. A steady growth like a power of t has little scatter, and is no exponent. */
static double half_width(const TangentGrowth *tangent, int from)
{
    return hypot(scatter_of(tangent, from), regular_growth) / (GROWTH_MARKS - from);
}

/* White's marginal standard error rule (1997), but slow to believe in a long transient. */
int transient_end(const Growth *growth)
{
    const TangentGrowth *first = growth->tangents;
    int least = SHORTEST_TRANSIENT;
    while (least < first->wiped_by && first->wiped_by <= LONGEST_TRANSIENT)
        least += BLOCKS;
    int best = least;
    for (int from = least; from <= LONGEST_TRANSIENT; from += BLOCKS)
        best = half_width(first, from) < half_width(first, best) ? from : best;
    return narrowing * half_width(first, best) < half_width(first, least) ? best : least;
}

SpuriousRates spurious_rates(const Orbit *orbit, const OrbitSurvey *survey, const Growth *growth)
{
    const Problem *problem = &orbit->problem;
    double largest = 0;
    for (size_t i = 0; i < orbit->system->dim; i++)
        largest = fmax(largest, survey->axes[i].scale);
    double tolerance = fmax(problem->tolerance, problem->abs_tolerance / largest);
    double a_step = orbit->scheme->adaptive ? repeated_step_error * sqrt(tolerance) : 0;
    return (SpuriousRates){a_step * survey->steps / problem->duration.hi,
                           (growth_in_a_dip * growth->dips + regular_growth * growth->rough_legs) /
                               problem->duration.hi};
}

Exponent exponent_of(const TangentGrowth *tangent, int from, double duration)
{
    if (tangent->wiped_by > from)
        return (Exponent){-INFINITY, -INFINITY, -INFINITY};
    double marks_a_time = GROWTH_MARKS / duration;
    double value = (tangent->logs[GROWTH_MARKS] - tangent->logs[from]) / (GROWTH_MARKS - from);
    double half = half_width(tangent, from) * marks_a_time;
    value *= marks_a_time;
    return (Exponent){value, value - half, value + half};
}

static double peak_between(const Growth *growth, int from, int to)
{
    return gsl_stats_max(growth->peaks + from + 1, 1, (size_t)(to - from));
}

/* Differences from a regular motion may swing widely, as near a separatrix. So this is the most
 * that their peak rises, among the transient and the quarters of the rest. */
static double rise_of_peaks(const Growth *growth, int from)
{
    int quarter = (GROWTH_MARKS - from) / 4;
    double lowest = peak_between(growth, 0, from), rise = 0;
    for (int mark = from; mark < GROWTH_MARKS; mark += quarter) {
        double peak = peak_between(growth, mark, mark + quarter);
        rise = fmax(rise, peak - lowest);
        lowest = fmin(lowest, peak);
    }
    return rise;
}

/* Whether growth as great as chaos gives has stopped, for long enough to have been as great again.
 */
static bool growth_stops(const Growth *growth)
{
    double peak = peak_between(growth, 0, GROWTH_MARKS);
    int stop = 1;
    while (growth->peaks[stop] < peak - regular_growth)
        stop++;
    int quiet = GROWTH_MARKS - stop;
    return peak >= chaotic_growth && stop > SHORTEST_TRANSIENT && quiet >= GROWTH_MARKS / BLOCKS &&
           peak / stop * quiet >= chaotic_growth;
}

static bool keeps_still(const OrbitAxis *axis)
{
    return axis->late_span < still * axis->scale;
}

static bool comes_to_rest(const Orbit *orbit, const OrbitSurvey *survey)
{
    for (size_t i = 0; i < orbit->system->dim; i++)
        if (!keeps_still(&survey->axes[i]))
            return false;
    return true;
}

/* Whether differences grow in a direction in which the motion itself does not go: it is balanced at
 * an equilibrium, or kept in a plane by a symmetry. */
static bool is_balanced(const Orbit *orbit, const OrbitSurvey *survey, const Growth *growth)
{
    const double least_share = 1e-3; /* of the direction, for a state to be a part of it */
    size_t dim = orbit->system->dim, width = row_width(orbit->system);
    for (size_t i = 0; i < dim; i++)
        if (fabs(growth->direction[i]) > least_share && keeps_still(&survey->axes[i]))
            return true;
    Extent along = no_extent;
    for (size_t mark = 3 * GROWTH_MARKS / 4; mark <= GROWTH_MARKS; mark++) {
        double place = 0;
        for (size_t i = 0; i < survey->axis_count; i++)
            place += growth->direction[i] * growth->rows[mark * width + survey->axes[i].place] /
                     survey->axes[i].scale;
        extent_add(&along, place);
    }
    return extent_span(along) < still;
}

const char *motion_shown(const Orbit *orbit, const OrbitSurvey *survey, const Growth *growth,
                         int from)
{
    const double *logs = growth->tangents->logs;
    Exponent largest = exponent_of(growth->tangents, from, orbit->problem.duration.hi);
    if (growth_stops(growth))
        return MOTION_TRANSIENT;
    if (isinf(largest.value))
        return MOTION_REGULAR;
    if (largest.low <= 0) {
        bool has_had_time =
            largest.high < 0 || survey->turns >= fewest_turns || comes_to_rest(orbit, survey);
        return has_had_time && rise_of_peaks(growth, from) <= regular_growth ? MOTION_REGULAR
                                                                             : MOTION_UNCLEAR;
    }
    double late = logs[GROWTH_MARKS] - logs[GROWTH_MARKS / 2];
    if (survey->swelling > fmax(least_swelling, late / most_over_swelling) ||
        is_balanced(orbit, survey, growth))
        return MOTION_UNSTABLE;
    return late > regular_growth && logs[GROWTH_MARKS] - logs[from] >= chaotic_growth
               ? MOTION_CHAOTIC
               : MOTION_UNCLEAR;
}
