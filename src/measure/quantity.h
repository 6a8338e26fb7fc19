/* Follows one quantity along a run, in constant memory. */
#ifndef MEASURE_QUANTITY_H
#define MEASURE_QUANTITY_H

#include "measure/history.h"
#include "measure/period.h"
#include "measure/source.h"
#include "measure/truth.h"
#include "results/record.h"

typedef struct {
    const Truth *truth;
    size_t index; /* among the system's quantities */
    double initial, final;
    Extent extent;
    double lost_at; /* when it first was not finite, which ends its figures; else NaN */
    History errors;
} QuantityMeter;

void quantity_meter_init(QuantityMeter *meter, const Truth *truth, size_t index);

/* Takes every row. A conserved quantity's errors are among them. */
void quantity_see(QuantityMeter *meter, const RowBlock *block);
/* Takes a checked row of one that is not conserved, and gives its error there, or NaN. */
double quantity_check(QuantityMeter *meter, const double *row, double true_value);

/* What the quantities of a run share, once it has ended. */
typedef struct {
    const RowSource *source;
    const Sampler *opening; /* rows over the ripple's window */
    const Swing *swings;    /* by state, counted up to TREND_TURNS */
} RunEvidence;

/* Fills in the quantities of a record that holds the run's outcome, from a meter for each. */
void quantities_finish(Record *record, const QuantityMeter *meters, const RunEvidence *run);

#endif
