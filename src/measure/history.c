#include "measure/history.h"

#include "measure/time_cells.h"

static void merge(HistoryBin *bin, const HistoryBin *other)
{
    if (bin->weight == 0)
        *bin = *other;
    else if (other->weight > 0)
        *bin = (HistoryBin){bin->weight + other->weight,  fmin(bin->low, other->low),
                            fmax(bin->high, other->high), bin->sum + other->sum,
                            bin->sum_t + other->sum_t,    bin->sum_te + other->sum_te,
                            bin->sum_ee + other->sum_ee};
}

void history_init(History *history, double duration)
{
    *history = (History){.duration = duration};
}

void history_begin_at(History *history, double t)
{
    if (t < history->duration)
        *history = (History){.duration = history->duration - t, .origin = t};
}

/* Widens the bins, if need be, to take in time t > 0. */
static size_t bin_index(History *history, double t)
{
    if (history->span == 0) {
        history->first_weight = t;
        history->span = time_span_for(history->duration, t);
    }
    while (t > history->span && history->span < history->duration) {
        for (size_t i = 1; i < HISTORY_BINS; i++) {
            merge(&history->bins[i / 2], &history->bins[i]);
            history->bins[i] = (HistoryBin){0};
        }
        history->span *= 2;
    }
    return time_cell_of(history->span, HISTORY_BINS, t);
}

/* Adds errors for as long as they fall in the same bin as the first, and counts them. */
static size_t fill_bin(History *history, const double *times, const double *errors, size_t stride,
                       size_t count)
{
    double origin = history->origin;
    size_t index = bin_index(history, times[0] - origin), i = 0;
    double end = time_cell_end(history->span, HISTORY_BINS, index);
    HistoryBin bin = history->bins[index];
    if (bin.weight == 0)
        bin.low = bin.high = errors[0];

    /* Local copies stay in registers. */
    double last = history->last_time;
    double sum_t = history->sum_t, sum_tt = history->sum_tt, sum_te = history->sum_te;
    do {
        double t = times[i * stride] - origin, error = errors[i * stride], weight = t - last;
        bin.weight += weight;
        bin.sum += weight * error;
        bin.sum_t += weight * t;
        bin.sum_te += weight * t * error;
        bin.sum_ee += weight * error * error;
        bin.low = error < bin.low ? error : bin.low;
        bin.high = error > bin.high ? error : bin.high;
        sum_t += weight * t;
        sum_tt += weight * t * t;
        sum_te += weight * t * error;
        last = t;
    } while (++i < count && times[i * stride] - origin <= end);

    history->bins[index] = bin;
    history->last_time = last;
    history->sum_t = sum_t;
    history->sum_tt = sum_tt;
    history->sum_te = sum_te;
    return i;
}

void history_add(History *history, const double *times, const double *errors, size_t stride,
                 size_t count)
{
    for (size_t i = 0; i < count;)
        i += times[i * stride] > history->origin
                 ? fill_bin(history, times + i * stride, errors + i * stride, stride, count - i)
                 : 1;
}

size_t history_length(const History *history)
{
    size_t length = HISTORY_BINS;
    while (length > 0 && history->bins[length - 1].weight == 0)
        length--;
    return length;
}

HistoryBin history_part(const History *history, double from, double to)
{
    double length = (double)history_length(history);
    HistoryBin part = {0};
    for (size_t i = (size_t)(from * length); i < (size_t)(to * length); i++)
        merge(&part, &history->bins[i]);
    return part;
}

double history_largest(const History *history)
{
    return bin_reach(history_part(history, 0, 1));
}

double history_slope(const History *history)
{
    HistoryBin whole = history_part(history, 0, 1);
    /* The start weighs as much as the first step, so fixed steps give the unweighted fit. */
    double weight = whole.weight + history->first_weight;
    if (weight == 0)
        return NAN;
    double mean_t = history->sum_t / weight;
    return (history->sum_te - mean_t * whole.sum) / (history->sum_tt - mean_t * history->sum_t);
}
