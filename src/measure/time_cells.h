/* Equal cells of time from 0 to `span`. Each holds the times after its start, up to and including
 * its end. */
#ifndef MEASURE_TIME_CELLS_H
#define MEASURE_TIME_CELLS_H

#include <math.h>
#include <stddef.h>

static inline double time_cell_end(double span, size_t count, size_t index)
{
    return span * (double)(index + 1) / (double)count;
}

/* Agrees with time_cell_end however the division rounds. Times outside go to the nearest cell. */
static inline size_t time_cell_of(double span, size_t count, double t)
{
    size_t index = (size_t)fmax(0, fmin(t / span * (double)count, (double)count) - 1);
    while (index + 1 < count && t > time_cell_end(span, count, index))
        index++;
    return index;
}

/* The shortest span of the form duration / 2^n that holds t > 0. */
static inline double time_span_for(double duration, double t)
{
    while (t > 0 && duration / 2 >= t)
        duration /= 2;
    return duration;
}

#endif
