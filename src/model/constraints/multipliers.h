/* Eliminates the multipliers from Lagrange's equations, by solves that are nodes of the graph. */
#ifndef MODEL_CONSTRAINTS_MULTIPLIERS_H
#define MODEL_CONSTRAINTS_MULTIPLIERS_H

#include "model/constraints/constraints.h"

/* Takes the system's right-hand side as that of the free motion, and adds the constraints' forces.
 * Fills their expressions, of which only the residuals are there before. `mass` is by rows.
 * BAD_INPUT if they are dependent everywhere. */
Status eliminate_multipliers(System *system, const Expr *mass, Error *err);

/* Puts the multipliers, as inputs, into the system's equations for people. */
void show_multipliers(System *system);

/* The rate at which moving constraints do work on the system. */
Expr constraints_power(const System *system);

#endif
