/* Chooses the rows of a run's series and close-up as they stream past, in bounded memory. */
#ifndef MEASURE_CURVES_H
#define MEASURE_CURVES_H

#include "measure/truth.h"

/* Start from {0}, which writes no file. */
typedef struct {
    const char *series, *closeup; /* paths */
    size_t samples;               /* the most rows in the series */
    const char *events;           /* the path for the firings, or NULL */
} CurveFiles;

typedef struct Curves Curves;

/* *out is NULL if there is no file to write. Borrows the truth and the paths. The caller frees
 * *out. */
Status curves_new(Curves **out, const Truth *truth, bool adaptive, CurveFiles files, Error *err);
void curves_free(Curves *curves); /* Accepts NULL. */

/* The rows have each quantity's error in place of its change. */
void curves_see(Curves *curves, const RowBlock *block);
/* Call once, after at least one row. */
Status curves_write(Curves *curves, Error *err);

#endif
