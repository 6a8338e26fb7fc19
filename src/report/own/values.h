/* A figure's x and y, worked out from stored numbers. */
#ifndef REPORT_OWN_VALUES_H
#define REPORT_OWN_VALUES_H

#include "experiment/figures/request.h"
#include "expr/tape.h"
#include "plot/figure.h"
#include "results/csv.h"

typedef struct {
    const FigureRequest *request;
    const Record *run;
    Tape tape;
    size_t *used; /* the inputs that x and y need */
    size_t used_count;
    double *inputs; /* as in FigureNames; those that change with time are the caller's to set */
    double *values; /* the parameters, then the initial state */
    TimeSpan span;
    double *work;
    bool follows_axes; /* it needs a value that an ensemble's axes decide, and is not one of them */
} PointSource;

/* For one pair of an x and a y, and one run. `fit` is the run's row of orders.csv, or NULL. A
 * number of the summary that is not known, such as an error below its floor, is NaN. */
PointSource point_source_new(const FigureRequest *request, size_t pair, const Record *run,
                             const OrderFit *fit);
void point_source_free(PointSource *source);

/* Turns to the member whose swept values begin the reader's row. */
void point_source_take_member(PointSource *source, const ManifestSweep *grid,
                              const CsvReader *reader);
Point point_source_at(const PointSource *source, double t);

/* Whether a column says which run this is, and so holds whatever became of the run. */
bool column_is_setting(const NumericColumn *column);
/* Allows for the rounding of t. */
bool span_holds(TimeSpan span, double t);
/* NaN for an empty field. */
double field_number(const CsvReader *reader, size_t column);

#endif
