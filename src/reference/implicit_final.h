/* More digits for the final state of a stiff reference. */
#ifndef REFERENCE_IMPLICIT_FINAL_H
#define REFERENCE_IMPLICIT_FINAL_H

#include "reference/solution.h"

/* Replaces the final state and its error, if it finds a better one that lies within that error.
 * The path stays as it is. False if `deadline` cut the work short. */
bool sharpen_final(Solution *solution, const Inputs *inputs, double deadline);

#endif
