/* What a run must watch to know that its mass matrix has turned singular. */
#ifndef MODEL_PIVOTS_H
#define MODEL_PIVOTS_H

#include "model/system.h"

/* Fills the system's `pivots` from the factorisation's, of which there are `dof`. Leaves out
 * whatever [limits] shows to be positive. */
void find_pivot_factors(System *system, const Expr *pivots);

#endif
