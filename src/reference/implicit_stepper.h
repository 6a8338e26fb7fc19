/* One of GSL's implicit steppers, as a way to get a piece's states. */
#ifndef REFERENCE_IMPLICIT_STEPPER_H
#define REFERENCE_IMPLICIT_STEPPER_H

#include <gsl/gsl_odeiv2.h>

#include "reference/piece.h"

typedef struct {
    ImplicitPiece *piece; /* GSL counts time from its start, where steps are not lost in rounding */
    gsl_odeiv2_system system;
    gsl_odeiv2_driver *driver;
    double h;
    size_t steps; /* so far */
} ImplicitStepper;

/* Borrows the piece. The stepper must not be moved. */
void implicit_stepper_init(ImplicitStepper *stepper, ImplicitPiece *piece,
                           const gsl_odeiv2_step_type *type);
void implicit_stepper_free(ImplicitStepper *stepper);

/* Forgets earlier steps, as it must unless the next piece goes on from the last point of this one
 * with the same equations. */
void implicit_stepper_restart(ImplicitStepper *stepper);

/* Fills the piece's states from its first row. A step may be out by relative * |y| + absolute[i].
 * False if the stepper fails, or takes more steps than a piece can be worth. */
bool implicit_stepper_fill(ImplicitStepper *stepper, double relative, const double *absolute);

#endif
