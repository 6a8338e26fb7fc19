/* What a record can vouch for of one of its numbers. */
#ifndef VERDICT_READING_H
#define VERDICT_READING_H

#include "results/numeric_columns.h"

/* The true value lies from `low` to `high`. They differ from the column's value where an error is
 * lost in the reference's own, or was measured over only a part of the run. */
typedef struct {
    double value, low, high; /* NaN if it is not known */
    const char *doubt;       /* why, as a clause; NULL if the value is exact */
} Reading;

/* `fit` is the run's row of orders.csv, or NULL. */
Reading reading_of(const NumericColumn *column, const Record *run, const OrderFit *fit);
/* "3.2e-5", "at most 1e-15" or "at least 0.2", to `digits` digits. The caller frees it. */
char *reading_text(Reading reading, int digits);

/* Each record's row of orders.csv, or NULL. The caller frees the array. */
const OrderFit **fits_by_record(const Results *results);

#endif
