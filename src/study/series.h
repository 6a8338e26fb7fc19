/* The files of curves: a run's series and close-up, and the reference's. */
#ifndef STUDY_SERIES_H
#define STUDY_SERIES_H

#include "reference/reference.h"
#include "study/rhythm.h"
#include "study/rows.h"

typedef struct {
    const System *system;
    const Reference *reference; /* known, or NULL */
    bool conservative, adaptive;
    bool exact; /* else numbers have only the digits that a drawing needs */
} SeriesFormat;

Status series_write(const char *path, const KeptRows *rows, const SeriesFormat *format, Error *err);

/* The reference, which must be known, at the window's times. */
Status truth_write(const char *path, Window window, const SeriesFormat *format, Error *err);

#endif
