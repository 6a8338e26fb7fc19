/* From rows and a truth to a record and, if wanted, its series. */
#ifndef MEASURE_MEASURE_H
#define MEASURE_MEASURE_H

#include "measure/curves.h"
#include "measure/source.h"
#include "measure/truth.h"
#include "results/record.h"

/* Reads the source once, and fills in all that it shows in an initialised record. Fails only if a
 * file cannot be written, or on an interrupt. Thread-safe. */
Status measure(Record *record, const RowSource *source, const Truth *truth, CurveFiles files,
               Error *err);

#endif
