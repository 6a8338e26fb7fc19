#include "measure/trend.h"

#include "results/record.h"

typedef enum { BOUNDED, DRIFTING, RANDOM_WALK, ROUND_OFF, UNCLEAR } Verdict;

/* A drift is shown at this many times its uncertainty. Once would not do: one walk in twenty passes
 * that, and the uncertainty is the least of several. */
static const double shown = 2;
/* An error within this many roundings, or uncertainties of the true value, shows nothing else. */
static const double margin = 4;
/* An error that moves by this share of its size, over a good part of the run, stands still. */
static const double still = 0.01;
/* Two sizes are alike within this share: steps do not land on the very top of each swing. */
static const double alike = 0.05;
/* A size has changed for certain by this factor. An irregular motion's extremes differ by less. */
static const double plainly = 1.5;

/* The error over some shares of the time that was run. */
typedef struct {
    HistoryBin opening, first_quarter, first_half, second_half, last_quarter, thirds[COURSE_PARTS];
    double largest;
} Stretches;

static Stretches stretches_of(const History *history)
{
    Stretches run = {
        .opening = history_part(history, 0, 1.0 / 8),
        .first_quarter = history_part(history, 0, 1.0 / 4),
        .first_half = history_part(history, 0, 1.0 / 2),
        .second_half = history_part(history, 1.0 / 2, 1),
        .last_quarter = history_part(history, 3.0 / 4, 1),
        .largest = history_largest(history),
    };
    for (int k = 0; k < COURSE_PARTS; k++)
        run.thirds[k] = history_part(history, (double)k / COURSE_PARTS, (k + 1.0) / COURSE_PARTS);
    return run;
}

static double width(HistoryBin part)
{
    return part.high - part.low;
}

static double mean(HistoryBin part)
{
    return part.sum / part.weight;
}

/* How far it stays from 0; negative if it has both signs. */
static double distance(HistoryBin part)
{
    return fmax(part.low, -part.high);
}

static bool drifts(const Course *course)
{
    return fabs(course->drift.value) > shown * course->drift.uncertainty || course->one_way;
}

/* Half of the scale is as large as the motion itself. */
static bool is_large(double error, const TrendEvidence *evidence)
{
    return error > evidence->scale / 2;
}

/* An error that has grown to the size of the motion needs no finer test, and may have had no time
 * or no room for one. A conserved quantity's band can be that wide from the start. */
static bool overwhelms(const Stretches *run, const TrendEvidence *evidence)
{
    double last = bin_reach(run->last_quarter);
    if (!is_large(last, evidence))
        return false;
    if (!evidence->conserved)
        return last > plainly * bin_reach(run->opening);
    /* The last quarter ends twice as late as the first half, so this is faster than linear. */
    return is_large(distance(run->last_quarter), evidence) || last > 2 * bin_reach(run->first_half);
}

/* Whether the mean and both edges of the band move the same way from each third of the run to the
 * next. With few swings this may be all that shows of a drift. */
static bool creeps(const HistoryBin thirds[COURSE_PARTS])
{
    double way = copysign(1, mean(thirds[1]) - mean(thirds[0]));
    for (int k = 1; k < COURSE_PARTS; k++) {
        HistoryBin before = thirds[k - 1], part = thirds[k];
        double edges = fmin(way * (part.low - before.low), way * (part.high - before.high));
        if (fmin(edges, way * (mean(part) - mean(before))) <= still * width(before))
            return false;
    }
    return true;
}

static bool edges_repeat(const HistoryBin thirds[COURSE_PARTS])
{
    for (int k = 1; k < COURSE_PARTS; k++) {
        double low = thirds[k].low - thirds[0].low, high = thirds[k].high - thirds[0].high;
        if (!(fmax(fabs(low), fabs(high)) < alike * width(thirds[0])))
            return false;
    }
    return true;
}

/* Whether each third of the run swings across the mean of every other, and the second half comes
 * back to near 0 and goes little further than the first. */
static bool keeps_its_band(const Stretches *run)
{
    const HistoryBin *thirds = run->thirds;
    for (int k = 0; k < COURSE_PARTS; k++)
        for (int other = 0; other < COURSE_PARTS; other++)
            if (!(mean(thirds[k]) >= thirds[other].low && mean(thirds[k]) <= thirds[other].high))
                return false;
    return bin_reach(run->second_half) <= plainly * bin_reach(run->first_half) &&
           distance(run->second_half) <= width(run->second_half) / 2 && !creeps(thirds);
}

static Verdict conserved_verdict(const Stretches *run, const Course *course,
                                 const TrendEvidence *evidence)
{
    const History *history = evidence->history;
    /* Steps that land on the same phases push the same way on every swing, but only until the
     * changed motion slips out of step with them. */
    if (drifts(course))
        return evidence->resonant ? UNCLEAR : DRIFTING;
    if (course_walks_at_random(history))
        return RANDOM_WALK;
    /* A few swings leave the drift so uncertain that only the band's edges can rule it out. */
    bool pinned = course->drift.uncertainty * history->last_time <= width(run->second_half) ||
                  edges_repeat(run->thirds);
    bool level = fabs(course->drift.value) <= course->drift.uncertainty;
    return level && pinned && keeps_its_band(run) ? BOUNDED : UNCLEAR;
}

/* The error of a quantity that changes follows that quantity's own slow course. It may swing ever
 * wider as the run falls out of step, and it is not drifting once it has fallen back. */
static Verdict changing_verdict(const Stretches *run, const Course *course)
{
    double first = bin_reach(run->first_quarter), early = bin_reach(run->first_half);
    double late = bin_reach(run->second_half), last = bin_reach(run->last_quarter);
    bool at_worst = late > early && last >= (1 - alike) * late;
    if (at_worst && drifts(course))
        return DRIFTING;
    if (late <= (1 + alike) * early)
        return BOUNDED;
    return at_worst && early > first && last > plainly * first ? DRIFTING : UNCLEAR;
}

/* Roundings that add up move the error about, but cannot draw the same wide band again and again.
 */
static bool rounding_explains(const Stretches *run, const TrendEvidence *evidence)
{
    double at_once = margin * evidence->rounding, in_all = at_once + evidence->added_up;
    if (run->largest > margin * at_once && edges_repeat(run->thirds))
        return false;
    return run->largest <= in_all ||
           (evidence->floor <= in_all && run->largest <= margin * evidence->floor);
}

/* For an error that stands clear of rounding, and has not overwhelmed the motion. */
static Verdict verdict_on_shape(const Stretches *run, const Course *course,
                                const TrendEvidence *evidence)
{
    MotionKind motion = evidence->motion;
    if (isnan(course->band.value))
        return UNCLEAR;
    /* An error that swings with the motion turns back within one cycle. */
    if (motion == MOTION_FEW_SWINGS)
        return evidence->conserved && course->one_way && !evidence->resonant ? DRIFTING : UNCLEAR;
    if (motion != MOTION_OSCILLATES && width(run->last_quarter) <= still * run->largest)
        return BOUNDED;
    if (motion == MOTION_PASSES) {
        /* Any growth here could be the start of a swing. */
        bool fell_back = plainly * bin_reach(run->last_quarter) < run->largest;
        return fell_back && !evidence->conserved ? BOUNDED : UNCLEAR;
    }
    return evidence->conserved ? conserved_verdict(run, course, evidence)
                               : changing_verdict(run, course);
}

static Verdict find_verdict(const Course *course, const TrendEvidence *evidence)
{
    Stretches run = stretches_of(evidence->history);
    if (rounding_explains(&run, evidence))
        return ROUND_OFF;
    if (run.largest <= margin * evidence->floor)
        return UNCLEAR;
    if (overwhelms(&run, evidence))
        return DRIFTING;
    /* An error as large as the motion may only be out of room to grow. That is not so of a
     * conserved quantity that keeps coming back to its true value. */
    Verdict verdict = verdict_on_shape(&run, course, evidence);
    bool returns = evidence->conserved && evidence->motion == MOTION_OSCILLATES;
    return verdict == BOUNDED && is_large(run.largest, evidence) && !returns ? UNCLEAR : verdict;
}

Trend trend_of(const TrendEvidence *evidence)
{
    Course course = course_of(evidence->history);
    Verdict verdict = evidence->history->last_time > 0 ? find_verdict(&course, evidence) : UNCLEAR;
    return (Trend){trend_names[verdict], course.band, course.drift};
}
