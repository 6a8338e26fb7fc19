/* How fast a system's modes decay along its true motion, beside how fast the motion itself changes.
 * docs/stiff.md gives the rules. */
#ifndef MEASURE_STIFFNESS_H
#define MEASURE_STIFFNESS_H

#include "measure/motion.h"
#include "results/record.h"

/* All NaN without a true motion, or for a system too large for its eigenvalues to be worth their
 * time. Thread-safe. */
TimeScales time_scales_of(const System *system, const Reference *reference, const Motion *motion);

#endif
