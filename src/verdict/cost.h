/* Comparing runs by what they cost. */
#ifndef VERDICT_COST_H
#define VERDICT_COST_H

#include "results/record.h"

typedef enum { COST_SECONDS, COST_EVALUATIONS } CostMeasure;

typedef struct {
    double value, low, high;
} Cost;

/* Seconds if every run was timed, and on one kind of CPU. */
CostMeasure cost_measure(const Record *const *runs, size_t count);
Cost cost_of(const Record *record, CostMeasure measure);
/* Overlapping intervals are a tie, unless one cost is over twice the other: an interval that wide
 * shows a disturbed measurement, and not that the two are alike. */
bool costs_tie(Cost a, Cost b);
/* Whether its interval spans more than a factor of 1.5. */
bool cost_is_noisy(Cost cost);

#define CODE_UNSTABLE "unstable"
#define CODE_DAMPING "numerical-damping"
#define CODE_STRAYS "strays"

/* The first of those warnings that the run has; "" if it has none. */
const char *gravest_trouble(const Record *record);
/* Whether it strays, is unstable or is damped, and so may end near the truth only by chance. */
bool run_is_troubled(const Record *record);

/* The most that an error can be, given the uncertainty of what it was measured against. NaN for a
 * run that did not finish. */
double state_error_bound(const Record *record);
double energy_error_bound(const Record *record);

#endif
