/* Follows a motion on from where it sticks to a switch. */
#ifndef REFERENCE_SLIDING_H
#define REFERENCE_SLIDING_H

#include "reference/solution.h"

/* solve_numerically, with the system's sliding form (model/sliding/sliding.h) if the motion ever
 * sticks. The solution keeps nothing of that form's modes and events. */
void solve_or_slide(Solution *solution, const Inputs *inputs);

#endif
