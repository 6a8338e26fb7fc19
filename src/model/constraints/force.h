/* The physical force of a constraint, which does not change with how its residual is scaled. */
#ifndef MODEL_CONSTRAINTS_FORCE_H
#define MODEL_CONSTRAINTS_FORCE_H

#include "model/system.h"

/* The force over the multiplier: the length of the constraint's gradient[dof], over the coordinates
 * of one body. */
Expr force_factor(const System *system, const Expr *gradient);

#endif
