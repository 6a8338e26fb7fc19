/* stability/eigenvalues-CASE.csv, which docs/stability.md describes. */
#ifndef MEASURE_LINEAR_EIGENVALUES_FILE_H
#define MEASURE_LINEAR_EIGENVALUES_FILE_H

#include "measure/truth.h"
#include "results/store.h"

/* Without a true motion it has those of the start alone. Too large a system gets no file. */
Status store_eigenvalues(Store *store, const char *case_name, const Truth *truth, Error *err);

#endif
