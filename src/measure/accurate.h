/* Beyond a reference's reach no single motion is the true one. What can be known there, such as an
 * attractor or an exponent, is taken from two accurate methods, and only where they agree. */
#ifndef MEASURE_ACCURATE_H
#define MEASURE_ACCURATE_H

#include "backend/stepper_set.h"
#include "experiment/experiment.h"
#include "measure/truth.h"

enum { ACCURATE_COUNT = 2 };

/* Of method `which`: one for stiff systems if the experiment runs any such. */
Scheme accurate_scheme(const Experiment *experiment, size_t which);

/* Adds both methods to the set, as steppers_add does, and fills `out` with their steppers. */
void accurate_steppers_add(const Stepper *out[ACCURATE_COUNT], Steppers *steppers,
                           const Experiment *experiment);

/* Its run of a case, with no name or sweep. `truth` gives the states' sizes, and may be NULL. */
Run accurate_run(const Experiment *experiment, size_t which, size_t case_index, const Truth *truth);

#endif
