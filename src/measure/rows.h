/* A run's rows (kernel/abi.h): as they stream past, and the few that are kept. */
#ifndef MEASURE_ROWS_H
#define MEASURE_ROWS_H

#include <math.h>

#include "backend/stepper.h"

/* Consecutive rows, borrowed from their source. */
typedef struct {
    const double *rows;
    size_t count, width;
    double time_before; /* of the row before the first; NaN at the start of the run */
} RowBlock;

static inline const double *block_row(const RowBlock *block, size_t i)
{
    return block->rows + i * block->width;
}

/* The first row after `from` that is later than `time`; the count if there is none. */
size_t block_next_after(const RowBlock *block, size_t from, double time);

typedef struct {
    double low, high;
} Extent;

static const Extent no_extent = {INFINITY, -INFINITY};

/* Ignores NaN. */
static inline void extent_add(Extent *extent, double value)
{
    extent->low = value < extent->low ? value : extent->low;
    extent->high = value > extent->high ? value : extent->high;
}

/* 0 for no_extent. */
static inline double extent_span(Extent extent)
{
    return extent.high > extent.low ? extent.high - extent.low : 0;
}

/* Of `count` values that are `stride` doubles apart, ignoring NaN; low > high if there are none. */
Extent extent_of(const double *values, size_t stride, size_t count);

/* Copies row i, and after it the size of the step that ended there: width + 1 numbers. */
void block_copy_row(double *out, const RowBlock *block, size_t i);

/* Such copies, in order of time. Start from {.width = ...}. */
typedef struct {
    double *cells;
    size_t count, width;
} KeptRows;

static inline double *kept_row(const KeptRows *kept, size_t i)
{
    return kept->cells + i * (kept->width + 1);
}

/* A new last row, to be filled. */
double *kept_append(KeptRows *kept);
void kept_free(KeptRows *kept);

/* Rows laid out as kept ones are, wherever they are held. Each is borrowed until the next is asked
 * for. */
typedef struct {
    void *self;
    size_t count;
    const double *(*row)(void *self, size_t i);
} RowList;

/* Borrows `kept`. */
RowList kept_list(const KeptRows *kept);

/* Keeps the first row at or after each of some evenly spaced times from 0. */
typedef struct {
    KeptRows kept;
    double spacing;
    size_t next, times;
    size_t spare; /* further rows that it may keep, on either side of jumps */
} Sampler;

/* For `times` >= 2 times, of which the last is `until`. Release with kept_free(&sampler.kept). */
Sampler sampler_new(size_t width, double until, size_t times);
void sampler_see(Sampler *sampler, const RowBlock *block);

#endif
