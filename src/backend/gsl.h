/* GSL's odeiv2 steppers, behind the kernel's Library interface. */
#ifndef BACKEND_GSL_H
#define BACKEND_GSL_H

#include "kernel/abi.h"

/* `name` is GSL's, such as "rk8pd". The tolerances are 0 for fixed steps. One thread at a time may
 * use the result. */
Library *gsl_library_new(const char *name, size_t dim, double tolerance, double abs_tolerance);
void gsl_library_free(Library *library); /* Accepts NULL. */

/* What one of its error codes means for a run. */
/* Whether fixed steps of this stepper go through gsl_newton.h. */
bool gsl_iterates(const char *name);
const char *gsl_library_explain(int code, bool adaptive);

#endif
