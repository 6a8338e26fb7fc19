/* How a kernel notices that a run has stepped over a singularity. */
#ifndef BACKEND_GUARDS_H
#define BACKEND_GUARDS_H

#include "backend/emit.h"
#include "model/system.h"

/* Cheap factors of the mass matrix's pivots, or of a typed equation's divisors, whose change of
 * sign means that a run has passed a singularity. Those that use a state flagged in `excluded`
 * (which may be NULL) are left out. The caller frees `items`. */
ExprList guards_of(const System *system, const bool *excluded);

#endif
