/* The timing pass: the cost of the integration alone, with its uncertainty. */
#ifndef STUDY_TIMING_H
#define STUDY_TIMING_H

#include "backend/stepper.h"
#include "base/progress.h"
#include "results/record.h"
#include "study/ensemble/ensemble.h"

typedef struct {
    Record *record; /* of a run that ended ok; gets seconds, their interval, timings and cpu */
    const Stepper *stepper;
    Problem problem;
    size_t dim;
    const EnsembleJob *ensemble; /* NULL, unless this is to be timed in place of those three */
    /* Take more samples, for a while, if its time is noisy; and start with fewer if it is far
     * behind the fastest. */
    bool resample;
} TimedRun;

/* Times the runs in interleaved rounds on this thread, while nothing else should be busy. A run
 * that does not repeat its recorded final state gets a note in place of times. */
Status time_runs(const TimedRun *runs, size_t count, Progress progress, Error *err);

typedef struct {
    double median, low, high;
} MedianInterval;

/* The median of count >= 2 positive samples, and a 95% interval for it. Sorts them. */
MedianInterval median_interval(double *samples, size_t count);

/* How many more samples, up to MOST_TIMINGS in all, a run should get whose count >= 2 samples each
 * took `sample_seconds`: 0 if its time is not noisy, or if they would take too long. Sorts them. */
enum { MOST_TIMINGS = 60 };
size_t more_samples_wanted(double *samples, size_t count, double sample_seconds);

#endif
