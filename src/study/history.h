/* The energy error of a whole run, summarised in constant memory. */
#ifndef STUDY_HISTORY_H
#define STUDY_HISTORY_H

#include <stdbool.h>
#include <stddef.h>

enum { HISTORY_BINS = 256 };

/* A span of time. Each error is weighted by the time since the one before, so that the many short
 * steps of an adaptive run count for no more than they cover. Empty while `weight` is 0. */
typedef struct {
    double weight, sum, low, high;
} HistoryBin;

void history_bin_merge(HistoryBin *bin, const HistoryBin *other);

/* The bins cover `span`, which doubles, as they merge in pairs, until it is the duration. So a run
 * that ends early still fills at least half of them. */
typedef struct {
    HistoryBin bins[HISTORY_BINS];
    double span, duration;
    double last_time, first_weight;
    double sum_t, sum_tt, sum_te; /* weighted, for the slope */
} History;

/* For a run from t = 0, where its error is 0. */
void history_init(History *history, double duration);

/* Adds `count` finite errors at rising times; both are `stride` doubles apart. The sums do not
 * depend on how a run is divided among calls. */
void history_add(History *history, const double *times, const double *errors, size_t stride,
                 size_t count);

/* The largest absolute error. */
double history_largest(const History *history);

/* The least-squares slope of the error against time; NaN before the first step. */
double history_slope(const History *history);

#endif
