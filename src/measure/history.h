/* One quantity's error over a whole run, summarised in constant memory. */
#ifndef MEASURE_HISTORY_H
#define MEASURE_HISTORY_H

#include <math.h>
#include <stddef.h>

enum { HISTORY_BINS = 256 };

/* A span of time. Each error is weighted by the time since the one before, so that the many short
 * steps of an adaptive run count for no more than they cover. Empty while `weight` is 0. */
typedef struct {
    double weight, low, high;
    double sum, sum_t, sum_te, sum_ee; /* weighted: of the error e, of t, of t e and of e^2 */
} HistoryBin;

/* The largest absolute error in it. */
static inline double bin_reach(HistoryBin bin)
{
    return fmax(fabs(bin.low), fabs(bin.high));
}

/* The bins cover `span`, which doubles, as they merge in pairs, until it is the duration. So a run
 * that ends early still fills at least half of them. */
typedef struct {
    HistoryBin bins[HISTORY_BINS];
    double span, duration;
    double origin; /* the time of the first row, from which the others here are counted */
    double last_time, first_weight;
    double sum_t, sum_tt, sum_te; /* weighted, for the slope */
} History;

/* For a run from t = 0, where its error is 0. */
void history_init(History *history, double duration);
/* For rows that begin later. Call it before adding any. */
void history_begin_at(History *history, double t);

/* Adds `count` finite errors at rising times; both are `stride` doubles apart. The sums do not
 * depend on how a run is divided among calls. */
void history_add(History *history, const double *times, const double *errors, size_t stride,
                 size_t count);

/* How many bins the run has reached. Long steps leave some of them empty. */
size_t history_length(const History *history);

/* The bins merged, from one share of the time that was run to another. */
HistoryBin history_part(const History *history, double from, double to);

/* The largest absolute error. */
double history_largest(const History *history);

/* The least-squares slope of the error against time; NaN before the first step. */
double history_slope(const History *history);

#endif
