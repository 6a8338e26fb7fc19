/* What one step does to the test equation, worked out from the method's coefficients. */
#ifndef MEASURE_LINEAR_FORMULA_H
#define MEASURE_LINEAR_FORMULA_H

#include "method/method.h"

/* x'' = -stiffness x - damping x'. Its two eigenvalues are any conjugate or real pair. */
typedef struct {
    double stiffness, damping;
} TestEquation;

typedef struct StepFormula StepFormula;

bool method_has_formula(const Method *method);
/* The method must have one. The caller frees it. */
StepFormula *formula_new(const Method *method);
void formula_free(StepFormula *formula); /* Accepts NULL. */

/* Replaces (x, x'). An implicit method's equations are solved exactly. Of the methods that step
 * positions and velocities apart, only Euler-Cromer may be given damping. */
void formula_step(const StepFormula *formula, TestEquation equation, double h, double state[2]);

/* The |h lambda| past which fixed-point iteration on its stages diverges; NaN if it uses none. */
double formula_iteration_limit(const StepFormula *formula);

#endif
