/* The step up to which a method amplifies no mode, measured by its own steps on a test equation. */
#ifndef RECOMMEND_STABILITY_LINEAR_LIMIT_H
#define RECOMMEND_STABILITY_LINEAR_LIMIT_H

#include "recommend/stability/modes.h"

/* The equation of a ModeShape. The caller frees *out. */
Status test_equation_new(System **out, const ModeSpectrum *spectrum, Error *err);

typedef struct {
    double dt;     /* 0 if even the shortest steps amplify, and infinite if none does */
    bool unsolved; /* a longer step fails, before any amplifies */
} LinearLimit;

/* For both of these, `stepper` takes fixed steps on the test equation. They are thread-safe. */

/* Whether a step depends on earlier ones, so that one alone does not show its stability. */
bool steps_have_memory(const Stepper *stepper);
LinearLimit linear_limit(const ModeSpectrum *spectrum, const Stepper *stepper);

/* Damping may couple the modes of a method that steps positions and velocities apart. For a linear
 * system whose modes do not grow, this gives the limit from the matrix of its own whole step.
 * `stepper` takes fixed steps on that system, in double. Thread-safe. */
LinearLimit coupled_limit(const ModeSpectrum *spectrum, const Start *start, const Stepper *stepper);

#endif
