/* The step up to which a method amplifies none of a system's modes. */
#ifndef RECOMMEND_STABILITY_LINEAR_LIMIT_H
#define RECOMMEND_STABILITY_LINEAR_LIMIT_H

#include "measure/linear/test_equation.h"
#include "recommend/stability/modes.h"

typedef struct {
    double dt;     /* 0 if even the shortest steps amplify, and infinite if none does */
    bool unsolved; /* a longer step fails, before any amplifies */
} LinearLimit;

LinearLimit linear_limit(const ModeSpectrum *spectrum, const TestStepper *stepper);

/* Damping may couple the modes of a method that steps positions and velocities apart. For a linear
 * system whose modes do not grow, this gives the limit from the matrix of its own whole step.
 * `stepper` takes fixed steps on that system, in double. Thread-safe. */
LinearLimit coupled_limit(const ModeSpectrum *spectrum, const Start *start, const Stepper *stepper);

#endif
