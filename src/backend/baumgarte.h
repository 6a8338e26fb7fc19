/* stabilise = baumgarte: each residual obeys g'' + 2 alpha g' + alpha^2 g = 0 in place of g'' = 0,
 * so that a drift dies away. The true motion is the same. */
#ifndef BACKEND_BAUMGARTE_H
#define BACKEND_BAUMGARTE_H

#include "backend/stepper.h"

/* The right-hand side, in which alpha is one more parameter after the system's own. Adds to the
 * graph. The caller frees the result. */
Expr *baumgarte_rhs(const System *system);

/* alpha, per unit of time. Thread-safe. */
double baumgarte_gain(const System *system, const Scheme *scheme, const Problem *problem);

#endif
