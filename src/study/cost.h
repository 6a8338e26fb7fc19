/* Comparing runs by what they cost. */
#ifndef STUDY_COST_H
#define STUDY_COST_H

#include "results/record.h"

typedef enum { COST_SECONDS, COST_EVALUATIONS } CostMeasure;

typedef struct {
    double value, low, high;
} Cost;

/* Seconds if every run was timed, and on one kind of CPU. */
CostMeasure cost_measure(const Record *const *runs, size_t count);
Cost cost_of(const Record *record, CostMeasure measure);
/* Overlapping intervals are a tie. */
bool costs_tie(Cost a, Cost b);

/* The most that an error can be, given the uncertainty of what it was measured against. NaN for a
 * run that did not finish. */
double state_error_bound(const Record *record);
double energy_error_bound(const Record *record);

#endif
