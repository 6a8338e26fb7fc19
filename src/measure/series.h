/* The files of curves: a run's series and close-up, and the reference's. */
#ifndef MEASURE_SERIES_H
#define MEASURE_SERIES_H

#include "measure/period.h"
#include "measure/rows.h"
#include "measure/truth.h"
#include "results/store.h"

typedef struct {
    const Truth *truth;
    bool adaptive;
    bool exact; /* else numbers have only the digits that a drawing needs */
} SeriesFormat;

/* These fail if the file cannot be written, or on an interrupt. */

Status series_write(const char *path, RowList rows, const SeriesFormat *format, Error *err);

/* The true motion of the case `name` and its close-up, as far as it reaches, if it does at all,
 * and the eigenvalues along it. */
Status store_truth(Store *store, const char *name, const Truth *truth, size_t samples, Error *err);

#endif
