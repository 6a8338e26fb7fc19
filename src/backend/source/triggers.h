/* What is needed to watch a function for its crossings of 0. These add to the system's graph. */
#ifndef BACKEND_SOURCE_TRIGGERS_H
#define BACKEND_SOURCE_TRIGGERS_H

#include "model/system.h"

/* d/dt of `expr` along the flow `rhs`. */
Expr rate_along(const System *system, const Expr *rhs, Expr expr);

/* The rounding error of `expr`, from its own arithmetic and from the states', is about epsilon
 * times this. */
Expr rounding_scale(const System *system, Expr expr);

#endif
