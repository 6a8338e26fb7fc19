/* Watches every row of a run, in constant memory, for the figures of its record. */
#ifndef MEASURE_METRICS_H
#define MEASURE_METRICS_H

#include "measure/source.h"
#include "measure/truth.h"
#include "results/record.h"

typedef struct Metrics Metrics;

/* Borrows both arguments. The caller frees the result. */
Metrics *metrics_new(const RowSource *source, const Truth *truth);
void metrics_free(Metrics *metrics);

/* Gives the same rows with each quantity's error in place of its change, or NaN where that was not
 * checked. They are borrowed until the next call. */
RowBlock metrics_see(Metrics *metrics, const RowBlock *block);

/* Fills in the quantities and the path's figures of a record that holds the run's outcome. */
void metrics_finish(Metrics *metrics, Record *record);

#endif
