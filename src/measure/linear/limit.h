/* The step up to which a method amplifies nothing. Steps are in a unit of time that gives the
 * largest eigenvalue the size 1. */
#ifndef MEASURE_LINEAR_LIMIT_H
#define MEASURE_LINEAR_LIMIT_H

#include "measure/linear/test_equation.h"

typedef struct {
    double
        strict;   /* up to which nothing grows: 0 if the shortest steps do, infinite if none does */
    double sharp; /* the same, unless growth sets in slowly: then where it ceases to be slow */
    bool unsolved; /* a longer step fails, before any amplifies */
} StabilityLimit;

StabilityLimit stability_limit(const TestStepper *stepper, TestEquation equation);

/* The same for any step whose `excess` is known, allowing so much of that. */
typedef StepMatrix StepOfLength(const void *context, double h);
StabilityLimit limit_of_excess(StepOfLength *step, const void *context, double allowed);

/* The excess that is only rounding. */
double rounding_excess(double h);

#endif
