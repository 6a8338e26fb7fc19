/* The step below which a method's trouble ends, found by further runs. */
#ifndef STUDY_STEP_LIMITS_H
#define STUDY_STEP_LIMITS_H

#include "measure/run.h"

/* Flags the runs that search: of those that differ only in dt, the coarsest, and of those that
 * differ only in tolerances or max_step, the finest, for the first few dozen such lists. It depends
 * on the plan alone, so every shard agrees. The caller frees the array. */
bool *runs_seeking_limits(const Experiment *experiment);

/* Sets stable_dt, undamped_dt and trusted_dt, or else trusted_max_step, in the run's measured
 * record, as far as a small budget of steps finds them. Fails only on an interrupt. Thread-safe. */
Status find_step_limits(Record *record, const Experiment *experiment, const Run *run,
                        const Stepper *stepper, const Truth *truth, Error *err);

/* Whether a run at this multiple of the largest step without growth shows that step to be a true
 * limit, and not one that only hides slow growth for this duration. */
#define BEYOND_STABLE_STEP 1.2
bool shows_sharp_limit(const Record *beyond);

#endif
