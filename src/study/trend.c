#include "study/trend.h"

#include <math.h>

#include <gsl/gsl_statistics_double.h>

typedef enum { BOUNDED, DRIFTING, RANDOM_WALK, ROUND_OFF, UNCLEAR } Trend;

/* Shares of the largest error. Steady growth between the two is neither drifting nor bounded. */
static const double negligible_growth = 0.02, material_growth = 0.25;

/* The run as `count` equal blocks of time. Errors are in units of the largest. */
typedef struct {
    size_t count;
    double mean[HISTORY_BINS], low[HISTORY_BINS], high[HISTORY_BINS];
    double middle[HISTORY_BINS], band[HISTORY_BINS]; /* of low and high, and between them */
} Blocks;

/* Fewer than `wanted` where steps are so long that some would be empty. */
static Blocks blocks_of(const History *history, size_t wanted)
{
    size_t used = HISTORY_BINS;
    while (used > 0 && history->bins[used - 1].weight == 0)
        used--;
    double unit = history_largest(history);
    Blocks blocks = {0};
    for (size_t b = 0; b < wanted; b++) {
        HistoryBin bin = {0};
        for (size_t i = b * used / wanted; i < (b + 1) * used / wanted; i++)
            history_bin_merge(&bin, &history->bins[i]);
        if (bin.weight == 0)
            continue;
        blocks.mean[blocks.count] = bin.sum / bin.weight / unit;
        blocks.low[blocks.count] = bin.low / unit;
        blocks.high[blocks.count] = bin.high / unit;
        blocks.middle[blocks.count] = (bin.high + bin.low) / 2 / unit;
        blocks.band[blocks.count++] = (bin.high - bin.low) / unit;
    }
    return blocks;
}

static double range_of(const double *values, size_t count)
{
    return gsl_stats_max(values, 1, count) - gsl_stats_min(values, 1, count);
}

/* The net change of a sequence if it moves one way more steadily than a random walk would, else 0.
 * Either its increments have a mean far from 0 by Student's t, or hardly any goes against the rest
 * and no single jump makes up a third of the change. */
static double steady_change(const double *values, size_t count)
{
    double increments[HISTORY_BINS], path = 0, largest = 0;
    size_t n = count - 1;
    for (size_t i = 0; i < n; i++) {
        increments[i] = values[i + 1] - values[i];
        path += fabs(increments[i]);
        largest = fmax(largest, fabs(increments[i]));
    }
    double net = values[n] - values[0];
    double standard_error = gsl_stats_sd(increments, 1, n) * sqrt((double)n);
    bool significant = fabs(net) > (4 + 24.0 / (double)n) * standard_error;
    bool one_way = n >= 15 && fabs(net) >= 0.99 * path && largest <= fabs(net) / 3;
    return significant || one_way ? net : 0;
}

/* The same, but only if the sequence ends on the side of 0 that it is heading for. */
static double steady_departure(const double *values, size_t count)
{
    double change = steady_change(values, count);
    return change * values[count - 1] > 0 ? fabs(change) : 0;
}

/* How much of the error is steady growth: of its level, or of the band that it swings in. Long
 * blocks average out a ripple, and short ones give the test more increments. */
static double steady_growth(const History *history)
{
    double growth = 0;
    for (size_t count = 8; count <= 64; count *= 2) {
        Blocks blocks = blocks_of(history, count);
        if (blocks.count < count)
            break;
        growth = fmax(growth, steady_departure(blocks.mean, count));
        growth = fmax(growth, steady_departure(blocks.middle, count));
        growth = fmax(growth, steady_change(blocks.band, count) / 2);
    }
    return growth;
}

static double mean_square_change(const Blocks *blocks, size_t lag)
{
    double sum = 0;
    for (size_t i = lag; i < blocks->count; i++)
        sum += pow(blocks->mean[i] - blocks->mean[i - lag], 2);
    return sum / (double)(blocks->count - lag);
}

static double largest_change(const Blocks *blocks)
{
    double largest = 0;
    for (size_t i = 1; i < blocks->count; i++)
        largest = fmax(largest, fabs(blocks->mean[i] - blocks->mean[i - 1]));
    return largest;
}

/* A random walk's mean square change grows in proportion to the lag. That of a smooth curve grows
 * as the lag's square, and that of noise or a ripple not at all. */
static bool walks_at_random(const History *history)
{
    Blocks blocks = blocks_of(history, HISTORY_BINS);
    if (blocks.count < HISTORY_BINS / 4)
        return false;
    for (size_t lag = 1; lag <= 4; lag *= 4) {
        double exponent =
            log(mean_square_change(&blocks, 4 * lag) / mean_square_change(&blocks, lag)) / log(4);
        if (!(exponent > 0.55 && exponent < 1.5))
            return false;
    }
    /* It also strays well beyond where it goes in any short time, and not in one or two jumps. */
    double range = range_of(blocks.mean, blocks.count);
    return range > 4 * gsl_stats_mean(blocks.band, 1, blocks.count) &&
           range > 2.5 * largest_change(&blocks);
}

static double largest_in(const Blocks *blocks, size_t from, size_t to)
{
    return fmax(gsl_stats_max(blocks->high + from, 1, to - from),
                -gsl_stats_min(blocks->low + from, 1, to - from));
}

/* Whether the level follows time closely, though perhaps too fitfully to count as steady. */
static bool level_creeps(const History *history, double band)
{
    Blocks blocks = blocks_of(history, 16);
    double times[16];
    for (size_t i = 0; i < blocks.count; i++)
        times[i] = (double)i;
    return range_of(blocks.mean, blocks.count) > band / 20 &&
           fabs(gsl_stats_correlation(times, 1, blocks.mean, 1, blocks.count)) > 0.7;
}

/* A conservative system's error is bounded if it keeps swinging about one level, near 0. */
static bool keeps_swinging(const History *history)
{
    Blocks blocks = blocks_of(history, 8);
    double band = gsl_stats_mean(blocks.band, 1, blocks.count);
    return largest_in(&blocks, 4, 8) <= 1.5 * largest_in(&blocks, 0, 4) &&
           range_of(blocks.mean, blocks.count) <= band / 4 &&
           fabs(gsl_stats_mean(blocks.middle, 1, blocks.count)) <= band &&
           !level_creeps(history, band);
}

static Trend conservative_trend(const History *history)
{
    double growth = steady_growth(history);
    if (growth >= material_growth)
        return DRIFTING;
    if (walks_at_random(history))
        return RANDOM_WALK;
    return growth < negligible_growth && keeps_swinging(history) ? BOUNDED : UNCLEAR;
}

/* Where energy is lost or fed in, the error follows the slow course of the true energy: it may die
 * away, or swing ever wider as the run falls out of step with a beat. Such a course can pass for a
 * random walk, so only an error that rounding explains is called one. */
static Trend forced_trend(const History *history, bool from_rounding)
{
    Blocks quarters = blocks_of(history, 4);
    double growth = steady_growth(history), reach[4];
    for (size_t i = 0; i < 4; i++)
        reach[i] = largest_in(&quarters, i, i + 1);
    if (growth >= material_growth && reach[3] >= 0.95)
        return DRIFTING;
    if (from_rounding)
        return walks_at_random(history) ? RANDOM_WALK : UNCLEAR;
    if (reach[0] < reach[1] && reach[1] < reach[2] && reach[2] < reach[3] &&
        reach[3] >= 2 * reach[0])
        return DRIFTING;
    bool settled = fmax(reach[2], reach[3]) <= 1.05 * fmax(reach[0], reach[1]);
    return settled && growth < negligible_growth ? BOUNDED : UNCLEAR;
}

static Trend find_trend(const TrendEvidence *evidence)
{
    const History *history = evidence->history;
    double largest = history_largest(history);
    if (history->last_time == 0)
        return UNCLEAR;
    if (largest <= 4 * evidence->rounding)
        return ROUND_OFF;

    bool from_rounding = largest <= evidence->rounding * (4 + sqrt(evidence->roundings) / 2);
    Trend trend = UNCLEAR;
    if (largest > 4 * evidence->floor && evidence->turns >= TREND_TURNS &&
        blocks_of(history, 16).count == 16)
        trend = evidence->conservative ? conservative_trend(history)
                                       : forced_trend(history, from_rounding);
    if (from_rounding && (trend == BOUNDED || trend == UNCLEAR))
        return ROUND_OFF;
    /* An error as large as the motion is neither noise nor bounded, but out of room to grow. */
    return trend != DRIFTING && largest > evidence->scale / 2 ? UNCLEAR : trend;
}

const char *energy_trend(const TrendEvidence *evidence)
{
    static const char *const names[] = {"bounded", "drifting", "random-walk", "round-off",
                                        "unclear"};
    return names[find_trend(evidence)];
}
