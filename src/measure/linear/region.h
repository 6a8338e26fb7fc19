/* A method's stability by itself: its limits on the axes, and the edge of its region. */
#ifndef MEASURE_LINEAR_REGION_H
#define MEASURE_LINEAR_REGION_H

#include <complex.h>

#include "measure/linear/test_equation.h"

enum { MOST_BOUNDARY_POINTS = 4000 };

/* Limits are of |h lambda|, and NaN where they do not apply. It points to nothing that it owns. */
typedef struct {
    double real_axis, imaginary_axis; /* a partitioned method has neither */
    double oscillator, iteration;
    const char *note; /* a constant phrase, or NULL */
    /* From the origin, with the region on the left. It ends on the real axis, or else far out. */
    double complex boundary[MOST_BOUNDARY_POINTS];
    size_t boundary_count;
} StabilityRegion;

void region_unknown(StabilityRegion *region, const char *reason);

/* `kernel` is as for test_stepper_new, on the damped test system. A user's stepper gets `seconds`
 * for all its steps. */
void region_find(StabilityRegion *region, const Method *method, const Stepper *kernel,
                 double seconds);

#endif
