/* Finds the firings of members that run side by side in vector lanes, and hands them over member by
 * member. Private to this folder. */
#ifndef BACKEND_LANE_FIRINGS_H
#define BACKEND_LANE_FIRINGS_H

#include "backend/stepper.h"

typedef struct LaneFirings LaneFirings;

/* Has the kernel show it the steps of `batch`, which is about to run. Borrows the arguments. */
LaneFirings *lane_firings_new(const Stepper *stepper, const Problem *problem, Batch *batch);

/* Once the batch has run, tells observers[i] of member i's firings. It is shown no rows but two,
 * which hold each state's lowest and highest value. Frees `lanes`, and gives false if some firings
 * were missed. */
bool lane_firings_finish(LaneFirings *lanes, const Observer *observers);

#endif
