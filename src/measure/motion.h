/* What a true motion is like: when to look at it, and on what scale to judge each state. None of it
 * depends on the units of a state or of time, nor on how the reference chose its steps. */
#ifndef MEASURE_MOTION_H
#define MEASURE_MOTION_H

#include "measure/rows.h"
#include "reference/reference.h"

enum { QUARTERS = 4 };

/* One state, over the times that the reference reaches. */
typedef struct {
    Extent extent, quarters[QUARTERS];
    size_t turns[QUARTERS]; /* turning points */
    /* Its range. One that does not move has its size instead, or if that is 0, how far the others
     * could drive it. If nothing could, this is 0 and the state is not judged. */
    double scale;
    double uncertainty; /* of its true values as doubles */
} StateMotion;

typedef struct {
    double reach;
    /* From 0 to the reach. Between neighbours, every state keeps close to a straight line. A
     * jump that matters has two: its own, and the double before. */
    double *times;
    size_t time_count;
    StateMotion *states;
} Motion;

/* The reference must reach past 0. Thread-safe. */
Motion motion_new(const System *system, const Reference *reference);
void motion_free(Motion *motion);

/* The number of the first of its times that is later than t; time_count if none is. */
size_t motion_time_after(const Motion *motion, double t);

static inline size_t motion_quarter(const Motion *motion, double t)
{
    size_t quarter = (size_t)(QUARTERS * t / motion->reach);
    return quarter < QUARTERS ? quarter : QUARTERS - 1;
}

#endif
