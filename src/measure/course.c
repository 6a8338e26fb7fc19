#include "measure/course.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_statistics_double.h>

#include "base/memory.h"

/* Windows are these many to the run. Wide ones take out more of a swing, and narrow ones give more
 * independent slopes. */
static const size_t window_counts[] = {2, 3, 4, 8, 16};
/* This many windows start within each. A swing in step with them would not show in their scatter,
 * so they are close enough that next to nothing of such a swing gets through. */
enum { OVERLAP = 12, MOST_WINDOWS = 16 * OVERLAP };
/* Windows that overlap by half are as good as independent. */
enum { APART = OVERLAP / 2 };
/* A window of fewer steps averages nothing. */
enum { FEWEST_IN_WINDOW = 4 };
/* Gathering the errors in bins shifts a window's mean by up to this share of the band. */
static const double resolution = 1e-4;

/* A bin that is not empty. Times are shares of the run, and errors of the largest. */
typedef struct {
    double weight, time, low, high, mean, square;
    double tilt; /* the covariance of time and error within it */
} ScaledBin;

typedef struct {
    ScaledBin at[HISTORY_BINS];
    size_t count;
    double duration, unit;
} ScaledHistory;

static void find_points(ScaledHistory *points, const History *history)
{
    double duration = points->duration = history->last_time;
    double largest = history_largest(history), unit = points->unit = largest > 0 ? largest : 1;
    points->count = 0;
    for (const HistoryBin *bin = history->bins; bin < history->bins + HISTORY_BINS; bin++) {
        if (bin->weight == 0)
            continue;
        double time = bin->sum_t / bin->weight / duration, mean = bin->sum / bin->weight / unit;
        points->at[points->count++] =
            (ScaledBin){bin->weight / duration,
                        time,
                        bin->low / unit,
                        bin->high / unit,
                        mean,
                        .square = bin->sum_ee / bin->weight / unit / unit,
                        .tilt = bin->sum_te / bin->weight / duration / unit - time * mean};
    }
}

/* The error's mean and standard deviation in a row of overlapping windows. */
typedef struct {
    size_t count;
    double time[MOST_WINDOWS], level[MOST_WINDOWS], spread[MOST_WINDOWS];
} Smoothed;

/* The weight (1 - x^2)^5 fades so smoothly that it lets through 1e-3 of a swing that it holds five
 * times, and 1e-5 of one that it holds ten times. A plain mean lets through 6% and 3%. */
static void add_window(Smoothed *smoothed, const ScaledBin *point, const ScaledBin *end,
                       double middle, double half)
{
    double total = 0, time = 0, mean = 0, tilt = 0, square = 0;
    for (; point < end && point->time < middle + half; point++) {
        double x = (point->time - middle) / half, u = 1 - x * x;
        double fourth = point->weight * (u * u) * (u * u), weight = fourth * u;
        total += weight;
        time += weight * point->time;
        mean += weight * point->mean;
        square += weight * point->square;
        tilt -= fourth * x * point->tilt;
    }
    mean /= total;
    smoothed->time[smoothed->count] = time / total;
    /* The weight is not level across a bin: its slope is -10 x (1 - x^2)^4. */
    smoothed->level[smoothed->count] = mean + 10 * tilt / half / total;
    smoothed->spread[smoothed->count++] = sqrt(fmax(square / total - mean * mean, 0));
}

/* False if the steps are too long for such windows. */
static bool smooth(Smoothed *smoothed, const ScaledHistory *points, size_t windows)
{
    const ScaledBin *first = points->at, *end = first + points->count;
    double width = 1 / (double)windows;
    smoothed->count = 0;
    for (size_t k = 0; k <= (windows - 1) * OVERLAP; k++) {
        double from = width * (double)k / OVERLAP;
        while (first < end && first->time <= from)
            first++;
        if (end - first < FEWEST_IN_WINDOW || first[FEWEST_IN_WINDOW - 1].time > from + width)
            return false;
        add_window(smoothed, first, end, from + width / 2, width / 2);
    }
    return true;
}

typedef struct {
    double range, path, longest; /* from lowest to highest, there and back, and in one stride */
} Travel;

static Travel travel_of(const double *values, size_t count, size_t stride)
{
    Travel travel = {gsl_stats_max(values, 1, count) - gsl_stats_min(values, 1, count), 0, 0};
    for (size_t i = 1; i < count; i++)
        travel.path += fabs(values[i] - values[i - 1]);
    for (size_t i = stride; i < count; i++)
        travel.longest = fmax(travel.longest, fabs(values[i] - values[i - stride]));
    return travel;
}

/* Of the mean of `count` values, of which `independent` are so. */
static double interval(const double *values, size_t count, double independent)
{
    return gsl_cdf_tdist_Pinv(0.975, independent - 1) * gsl_stats_sd(values, 1, count) /
           sqrt(independent);
}

static double slope_between(const Smoothed *smoothed, const double *values, size_t from, size_t to)
{
    return (values[to] - values[from]) / (smoothed->time[to] - smoothed->time[from]);
}

/* Of the windows' levels or spreads. The slopes from each window to later ones agree if the change
 * is steady, and scatter if it is a swing, a jump or a random walk. */
static Estimate mean_slope(const Smoothed *smoothed, const double *values)
{
    size_t last = smoothed->count - 1, count = 0;
    double slopes[2 * MOST_WINDOWS];
    /* No swing is in step with both of two neighbouring strides. */
    for (size_t stride = APART - 2; stride < APART; stride++)
        for (size_t k = stride; k <= last; k++)
            slopes[count++] = slope_between(smoothed, values, k - stride, k);
    return (Estimate){slope_between(smoothed, values, 0, last),
                      interval(slopes, count, (double)last / APART)};
}

/* The rate at which the band's width changes steadily, if any width of window shows one. */
static double steady_widening(const Smoothed *smoothed, size_t count)
{
    Estimate surest = {0, INFINITY};
    for (size_t k = 0; k < count; k++) {
        Estimate widening = mean_slope(&smoothed[k], smoothed[k].spread);
        if (widening.uncertainty < surest.uncertainty)
            surest = widening;
    }
    return fabs(surest.value) > surest.uncertainty ? fabs(surest.value) : 0;
}

/* A slow beat, or steps that keep near to the same phases of a swing, move the level steadily too.
 * But they change the band's width by as much, which a drift does not. So a slow change of the
 * width counts as uncertainty: a steady one, or one that goes to and fro no more than twice. */
static Estimate drift_of(const Smoothed *smoothed, double widening)
{
    Estimate drift = mean_slope(smoothed, smoothed->level);
    Travel spread = travel_of(smoothed->spread, smoothed->count, 1);
    double span = smoothed->time[smoothed->count - 1] - smoothed->time[0];
    if (spread.path <= 4 * spread.range)
        widening = fmax(widening, spread.range / span);
    double unresolved = resolution * gsl_stats_min(smoothed->spread, 1, smoothed->count) / span;
    /* A sine's height is under twice its spread. */
    return (Estimate){drift.value, hypot(drift.uncertainty, 2 * widening + unresolved)};
}

/* A jump is over within half a window, and a course that is mostly one jump is no drift. */
static bool goes_one_way(const Smoothed *smoothed, double band)
{
    const double straight = 0.95; /* net change over path; a walk's is about 1/sqrt(windows) */
    Travel travel = travel_of(smoothed->level, smoothed->count, APART);
    double net = fabs(smoothed->level[smoothed->count - 1] - smoothed->level[0]);
    return net > 2 * band && net >= straight * travel.path && travel.longest < net / 2;
}

/* Half the width of the strip with this slope that holds the errors of some points. */
static double strip(const ScaledBin *points, size_t count, double slope)
{
    double low = INFINITY, high = -INFINITY;
    for (const ScaledBin *point = points; point < points + count; point++) {
        double within = fmin(fabs(slope) * point->weight, point->high - point->low) / 2;
        low = fmin(low, point->low + within - slope * point->time);
        high = fmax(high, point->high - within - slope * point->time);
    }
    return (high - low) / 2;
}

/* In each part of the run, about a level line or one that follows the course: the closer fit. */
static Estimate band_of(const ScaledHistory *points, const Smoothed *smoothed)
{
    double bands[COURSE_PARTS];
    size_t last = smoothed->count - 1;
    for (size_t k = 0; k < COURSE_PARTS; k++) {
        size_t from = points->count * k / COURSE_PARTS, to = points->count * (k + 1) / COURSE_PARTS;
        double slope = slope_between(smoothed, smoothed->level, last * k / COURSE_PARTS,
                                     last * (k + 1) / COURSE_PARTS);
        bands[k] = fmin(strip(points->at + from, to - from, 0),
                        strip(points->at + from, to - from, slope));
    }
    return (Estimate){gsl_stats_mean(bands, 1, COURSE_PARTS),
                      interval(bands, COURSE_PARTS, COURSE_PARTS)};
}

static Estimate scaled(Estimate estimate, double unit)
{
    return (Estimate){estimate.value * unit, estimate.uncertainty * unit};
}

Course course_of(const History *history)
{
    ScaledHistory points;
    find_points(&points, history);
    Smoothed smoothed[COUNT_OF(window_counts)];
    Course course = {{NAN, NAN}, {NAN, NAN}, false};
    size_t count = 0, best = 0;
    while (count < COUNT_OF(smoothed) && smooth(&smoothed[count], &points, window_counts[count]))
        count++;
    if (count == 0)
        return course;
    double widening = steady_widening(smoothed, count);
    for (size_t k = 0; k < count; k++) {
        Estimate drift = drift_of(&smoothed[k], widening);
        if (k == 0 || drift.uncertainty < course.drift.uncertainty) {
            course.drift = drift;
            best = k;
        }
    }
    course.band = band_of(&points, &smoothed[best]);
    /* Only narrow windows are enough of them for a walk to turn back. */
    for (size_t k = 0; k < count; k++)
        course.one_way |= window_counts[k] >= 8 && goes_one_way(&smoothed[k], course.band.value);
    course.band = scaled(course.band, points.unit);
    course.drift = scaled(course.drift, points.unit / points.duration);
    return course;
}

static double mean_square_change(const double *values, size_t count, size_t lag)
{
    double sum = 0;
    for (size_t i = lag; i < count; i++)
        sum += (values[i] - values[i - lag]) * (values[i] - values[i - lag]);
    return sum / (double)(count - lag);
}

/* The mean square change goes as the lag to the power 0 for noise or a swing, 1 for a walk and 2
 * for a smooth curve. The nearest is taken, at short lags and at longer ones. */
bool course_walks_at_random(const History *history)
{
    enum { FACTOR = 4, LONGEST_LAG = FACTOR * FACTOR };
    ScaledHistory points;
    find_points(&points, history);
    size_t count = points.count;
    if (count < HISTORY_BINS / 2)
        return false;
    double means[HISTORY_BINS];
    for (size_t i = 0; i < count; i++)
        means[i] = points.at[i].mean;
    for (size_t lag = 1; lag < LONGEST_LAG; lag *= FACTOR) {
        double ratio =
            mean_square_change(means, count, FACTOR * lag) / mean_square_change(means, count, lag);
        if (round(log(ratio) / log(FACTOR)) != 1)
            return false;
    }
    /* It also gets far beyond where it goes in a short stretch, and not by one jump. */
    const size_t stretches = 32;
    double within = 0;
    for (size_t k = 0; k < stretches; k++) {
        size_t from = count * k / stretches, to = count * (k + 1) / stretches;
        within += 2 * strip(points.at + from, to - from, 0) / (double)stretches;
    }
    Travel travel = travel_of(means, count, 2);
    return travel.range > sqrt((double)stretches) / 2 * within && travel.longest < travel.range / 2;
}
