/* Ends a reference where its constraints become dependent. The motion may branch there, so the
 * equations no longer say which is the true one. */
#ifndef REFERENCE_DEPENDENCE_H
#define REFERENCE_DEPENDENCE_H

#include "reference/solution.h"

/* Leaves the solution as it is if they never do. */
void end_at_dependence(Solution *solution, const Inputs *inputs);

#endif
