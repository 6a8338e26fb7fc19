/* A run's state between its steps: one step of the same formula from the last grid point, cut to
 * end at the time wanted. It is taken apart from the run, whose state and counts stay as they are.
 */
#ifndef BACKEND_SIDE_STEP_H
#define BACKEND_SIDE_STEP_H

#include "backend/stepper.h"

typedef struct SideStepper SideStepper;

/* False for a method whose step is not a function of the last point alone: a multistep one, or a
 * user's C, which may keep a history. */
bool method_steps_aside(const Method *method);

/* NULL unless the method steps aside. Borrows both arguments. One thread at a time may use it. */
SideStepper *side_stepper_new(const Stepper *stepper, const Problem *problem);
void side_stepper_free(SideStepper *side); /* Accepts NULL. */

/* Fills state[dim] for a time t after the row's. An adaptive method's step is not tested against
 * the tolerance, so what the run stepped over stays unseen. False if the step fails. */
bool side_step(SideStepper *side, const double *row, double t, double *state);

/* The same in `count` steps of a fixed-step method: whole ones of dt, and a last that ends at t. */
bool side_steps(SideStepper *side, const double *row, double dt, uint64_t count, double t,
                double *state);

/* For events that only record, any method needs a state between its rows. Where it cannot step
 * aside, a stepper with this scheme follows the true motion from the last row. */
Scheme stand_in_scheme(const Scheme *scheme);
SideStepper *side_stepper_for_any(const Stepper *stepper, const Problem *problem);
/* side_step between two rows. A stand-in's state is given its share of the step's error, so that it
 * joins the rows, and keeps the method's order. */
bool side_step_joined(SideStepper *side, const double *from, const double *to, double t,
                      double *state);

#endif
