/* Fixed steps of GSL's implicit Runge-Kutta steppers, whose Newton iteration needs a tolerance that
 * a fixed-step run does not have. */
#ifndef BACKEND_GSL_NEWTON_H
#define BACKEND_GSL_NEWTON_H

#include <gsl/gsl_odeiv2.h>

typedef struct NewtonControl NewtonControl;

/* Takes the place of the stepper's driver. Borrows both arguments. The caller frees the result. */
NewtonControl *newton_control_new(gsl_odeiv2_step *stepper, const gsl_odeiv2_system *system);
void newton_control_free(NewtonControl *control); /* Accepts NULL. */

/* Forgets the earlier steps. */
void newton_control_reset(NewtonControl *control);
/* Gives GSL's code, and leaves `y` alone unless that is GSL_SUCCESS. */
int newton_control_step(NewtonControl *control, double t, double h, double *y);

#endif
