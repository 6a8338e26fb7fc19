/* Holds the firings of a run's events against the true motion's. */
#ifndef MEASURE_TRUE_COUNTS_H
#define MEASURE_TRUE_COUNTS_H

#include "measure/truth.h"
#include "results/record.h"

/* Fills in `period_error`, `true_count` and `miscounted` for each of the user's events, in a record
 * that holds the run's outcome and its own firings. */
void compare_firings(Record *record, const Truth *truth);

#endif
