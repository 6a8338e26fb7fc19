/* Whether a run crosses a switch at which the right-hand side jumps, and does not merely bend. It
 * is judged from the values, so that it does not matter how the switch was typed. */
#ifndef MEASURE_LYAPUNOV_FORCE_JUMPS_H
#define MEASURE_LYAPUNOV_FORCE_JUMPS_H

#include "base/wide.h"
#include "model/system.h"

typedef struct ForceJumps ForceJumps;

/* NULL if no switch depends on a state. Borrows the system. */
ForceJumps *force_jumps_new(const System *system, const Wide *values);
void force_jumps_free(ForceJumps *jumps); /* Accepts NULL. */

/* For consecutive rows. Only the first few crossings of each switch are looked into. */
bool force_jumps_between(ForceJumps *jumps, const double *from, const double *to);

#endif
