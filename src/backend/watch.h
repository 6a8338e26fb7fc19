/* What a kernel keeps an eye on along a run. Free each list's `items`. */
#ifndef BACKEND_WATCH_H
#define BACKEND_WATCH_H

#include "backend/emit.h"
#include "model/system.h"

/* The conditions of the branches in `rhs` that change along a run, inner ones first. */
ExprList watch_switches(const System *system, const Expr *rhs);

/* Cheap factors of the mass matrix's pivots, or of a typed equation's divisors, whose change of
 * sign means that a run has passed a singularity. Those that use a state flagged in `excluded`
 * (which may be NULL) are left out. */
ExprList watch_guards(const System *system, const bool *excluded);

#endif
