/* The course of an error, which is what is left once its swings are averaged out, and the band that
 * it swings in. docs/trends.md gives the method. */
#ifndef MEASURE_COURSE_H
#define MEASURE_COURSE_H

#include <stdbool.h>

#include "measure/history.h"

typedef struct {
    double value, uncertainty; /* the half-width of a 95% interval */
} Estimate;

/* Parts of the run that each hold a whole swing, if the run has the three that a trend needs. */
enum { COURSE_PARTS = 3 };

/* Every number is NaN if the run has too few steps. */
typedef struct {
    Estimate drift; /* the course's mean slope */
    Estimate band;  /* how far the error goes either side of the course */
    bool one_way;   /* it leaves the band behind without turning back, if not at a steady rate */
} Course;

Course course_of(const History *history);

/* Whether the error's mean square change is in proportion to the time between two points. */
bool course_walks_at_random(const History *history);

#endif
