#include "study/timing.h"

#include <math.h>

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_sort_double.h>
#include <gsl/gsl_statistics_double.h>

#include "backend/toolchain.h"
#include "base/interrupt.h"
#include "base/memory.h"
#include "measure/run.h"
#include "verdict/cost.h"

/* Six samples are the fewest whose extremes bracket the median 95 times in 100. */
enum { ROUNDS = 15, FEWEST_FOR_RANKS = 6 };

/* How many samples a run of a given length gets. */
static const struct {
    double up_to_seconds;
    size_t samples;
} allowances[] = {{0.002, ROUNDS}, {0.01, 9}, {0.05, FEWEST_FOR_RANKS}, {2, 3}, {INFINITY, 2}};

/* A run longer than this warms the caches itself, in a negligible part of its time. */
static const double self_warming_seconds = 0.01;

typedef struct {
    const TimedRun *run;
    double samples[MOST_TIMINGS];
    size_t taken;
    size_t earlier, wanted; /* from the passes before this one, and from this one */
    uint64_t repeats;       /* in each sample */
    double first_seconds;   /* of one repeat, as calibration found */
    bool unrepeatable;
} Timer;

static bool repeat_single_run(const TimedRun *run, uint64_t repeats, double *seconds)
{
    Problem problem = run->problem;
    problem.repeats = repeats;
    problem.time_limit *= 4; /* the run is known to end, unless a user's stepper is erratic */
    Wide *final = allocate(run->dim, sizeof *final);
    Outcome outcome = {0};
    stepper_time(run->stepper, &problem, final, &outcome);
    bool same = outcome.status == RUN_OK && outcome.counts.steps == run->record->counts.steps;
    for (size_t i = 0; i < run->dim; i++)
        same = same && final[i].hi == run->record->final[i];
    free(final);
    *seconds = outcome.seconds;
    return same;
}

/* The seconds of one repeat. */
static double time_once(Timer *timer, uint64_t repeats)
{
    const TimedRun *run = timer->run;
    double seconds = 0;
    if (run->ensemble) {
        Error why = {0};
        if (ensemble_time(&seconds, run->record, run->ensemble, repeats, &why) != OK)
            timer->unrepeatable = true;
    } else if (!repeat_single_run(run, repeats, &seconds)) {
        timer->unrepeatable = true;
    }
    return fmax(seconds, 1e-9);
}

/* A first, cold run sizes the work. A short one is run again, since cold it may take far longer. */
static void calibrate(Timer *timer, double sample_seconds)
{
    double seconds = time_once(timer, 1);
    if (seconds >= self_warming_seconds)
        timer->samples[timer->taken++] = seconds;
    else if (seconds < sample_seconds)
        seconds = fmin(seconds, time_once(timer, 1));
    timer->first_seconds = seconds;
    timer->repeats = (uint64_t)ceil(sample_seconds / seconds);
    size_t i = 0;
    while (seconds > allowances[i].up_to_seconds)
        i++;
    timer->wanted = allowances[i].samples;
}

/* Where the aim is to find the fastest, a run that is far behind needs no more than an interval.
 * If it is long, its first run serves as a sample: a cold start shows as noise, and brings more. */
static void spare_the_laggards(Timer *timers, size_t count)
{
    const double far_behind = 4, long_seconds = 1e-3, enough_seconds = 1e-4;
    const size_t fewest = 3;
    double fastest = INFINITY;
    for (size_t i = 0; i < count; i++)
        fastest = fmin(fastest, timers[i].first_seconds);
    for (Timer *timer = timers; timer < timers + count; timer++) {
        if (!timer->run->resample || timer->first_seconds <= far_behind * fastest)
            continue;
        bool is_long = timer->first_seconds >= long_seconds;
        size_t most = is_long ? fewest : FEWEST_FOR_RANKS;
        timer->wanted = timer->wanted < most ? timer->wanted : most;
        timer->repeats =
            (uint64_t)fmin((double)timer->repeats, ceil(enough_seconds / timer->first_seconds));
        if (is_long && timer->taken == 0)
            timer->samples[timer->taken++] = timer->first_seconds;
    }
}

/* A run's samples are spread evenly over the rounds, however few it gets. */
static void take_turn(Timer *timer, size_t round)
{
    if (timer->unrepeatable ||
        (timer->taken - timer->earlier) * ROUNDS >= (round + 1) * timer->wanted)
        return;
    /* The other runs have had the caches and the branch predictor since its last turn. */
    if (timer->repeats > 1)
        time_once(timer, 1);
    timer->samples[timer->taken++] = time_once(timer, timer->repeats);
}

/* Rounds alternate in direction, so that a machine that slows down favours no run. */
static void take_pass(Timer *timers, size_t count, Tally *tally)
{
    for (size_t round = 0; round < ROUNDS; round++)
        for (size_t i = 0; i < count && !interrupted(); i++) {
            take_turn(&timers[round % 2 ? i : count - 1 - i], round);
            tally_add(tally, 1);
        }
}

size_t more_samples_wanted(double *samples, size_t count, double sample_seconds)
{
    const double most_seconds = 1.5; /* for all of one run's samples */
    MedianInterval time = median_interval(samples, count);
    double affordable = fmin(floor(most_seconds / sample_seconds), MOST_TIMINGS) - (double)count;
    return cost_is_noisy((Cost){time.median, time.low, time.high})
               ? (size_t)fmax(0, fmin(affordable, ROUNDS))
               : 0;
}

/* False if no run needs another pass. */
static bool plan_pass(Timer *timers, size_t count)
{
    bool any = false;
    for (Timer *timer = timers; timer < timers + count; timer++) {
        timer->earlier = timer->taken;
        timer->wanted = 0;
        if (timer->run->resample && !timer->unrepeatable) {
            double median = median_interval(timer->samples, timer->taken).median;
            size_t most =
                more_samples_wanted(timer->samples, timer->taken, median * (double)timer->repeats);
            /* Half as many again are enough to leave a stray sample out of the interval. */
            size_t step = timer->taken < FEWEST_FOR_RANKS ? FEWEST_FOR_RANKS : timer->taken / 2;
            timer->wanted = most < step ? most : step;
        }
        any = any || timer->wanted > 0;
    }
    return any;
}

static void record_times(Timer *timer, const char *cpu)
{
    Record *record = timer->run->record;
    if (timer->unrepeatable) {
        record->timings = 0;
        record_add_note(record, "not timed: running it again gave a different result");
        return;
    }
    MedianInterval interval = median_interval(timer->samples, timer->taken);
    record->seconds = interval.median;
    record->seconds_low = interval.low;
    record->seconds_high = interval.high;
    record->timings = (double)timer->taken;
    record_set(&record->cpu, cpu);
}

Status time_runs(const TimedRun *runs, size_t count, Progress progress, Error *err)
{
    const Toolchain *toolchain = NULL;
    Status status = count ? toolchain_get(&toolchain, err) : OK;
    if (status != OK || count == 0)
        return status;

    for (size_t i = 0; i < count; i++)
        if (runs[i].stepper && stepper_is_draft(runs[i].stepper))
            return fail(err, FAILED, "%s: a draft kernel cannot be timed", runs[i].record->method);

    /* A sample lasts a millisecond where there is time, and always 1000 ticks of a good clock. */
    double sample_seconds = fmin(1e-3, fmax(5e-5, 0.015 / (double)count));
    Timer *timers = allocate(count, sizeof *timers);
    Tally tally = tally_start(progress, "timing", (double)count * (ROUNDS + 1));
    for (size_t i = 0; i < count && !interrupted(); i++) {
        timers[i].run = &runs[i];
        calibrate(&timers[i], sample_seconds);
        tally_add(&tally, 1);
    }
    spare_the_laggards(timers, count);
    take_pass(timers, count, &tally);
    while (!interrupted() && plan_pass(timers, count)) {
        tally = tally_start(progress, "timing noisy runs again", (double)count * ROUNDS);
        take_pass(timers, count, &tally);
    }
    status = interrupted() ? fail(err, INTERRUPTED, "interrupted") : OK;
    for (size_t i = 0; status == OK && i < count; i++)
        record_times(&timers[i], toolchain->cpu);
    free(timers);
    return status;
}

/* Too few for ranks: Student's interval for the logarithms, widened to hold every sample. */
static MedianInterval lognormal_interval(const double *sorted, size_t count, double median)
{
    double logs[FEWEST_FOR_RANKS];
    for (size_t i = 0; i < count; i++)
        logs[i] = log(sorted[i]);
    double centre = gsl_stats_mean(logs, 1, count);
    double reach = gsl_cdf_tdist_Pinv(0.975, (double)count - 1) * gsl_stats_sd(logs, 1, count) /
                   sqrt((double)count);
    return (MedianInterval){median, fmin(sorted[0], exp(centre - reach)),
                            fmax(sorted[count - 1], exp(centre + reach))};
}

MedianInterval median_interval(double *samples, size_t count)
{
    gsl_sort(samples, 1, count);
    double median = gsl_stats_median_from_sorted_data(samples, 1, count);
    if (count < FEWEST_FOR_RANKS)
        return lognormal_interval(samples, count, median);
    /* The number of samples below the true median is binomial, whatever their distribution. */
    unsigned outside = 0;
    while (gsl_cdf_binomial_P(outside + 1, 0.5, (unsigned)count) <= 0.025)
        outside++;
    return (MedianInterval){median, samples[outside], samples[count - 1 - outside]};
}
