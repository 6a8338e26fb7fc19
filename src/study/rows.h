/* A run's rows (backend/stepper.h): as they stream past, and the few that are kept. */
#ifndef STUDY_ROWS_H
#define STUDY_ROWS_H

#include "backend/stepper.h"

/* Consecutive rows, borrowed from the stepper. */
typedef struct {
    const double *rows;
    size_t count, width;
    double time_before; /* of the row before the first; NaN at the start of the run */
} Block;

static inline const double *block_row(const Block *block, size_t i)
{
    return block->rows + i * block->width;
}

/* The first row after `from` that is later than `time`; the count if there is none. */
size_t block_next_after(const Block *block, size_t from, double time);

typedef struct {
    double low, high;
} Extent;

/* Of `count` values that are `stride` doubles apart, ignoring NaN; low > high if there are none. */
Extent extent_of(const double *values, size_t stride, size_t count);

/* Copies row i, and after it the size of the step that ended there: width + 1 numbers. */
void block_copy_row(double *out, const Block *block, size_t i);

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

/* Keeps the first row at or after each of some evenly spaced times from 0. */
typedef struct {
    KeptRows kept;
    double spacing;
    size_t next, times;
} Sampler;

/* For `times` >= 2 times, of which the last is `until`. Release with kept_free(&sampler.kept). */
Sampler sampler_new(size_t width, double until, size_t times);
void sampler_see(Sampler *sampler, const Block *block);

#endif
